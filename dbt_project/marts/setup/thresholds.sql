{% set descriptions = {
    'headline_eps': 'The ε that is shown first, or the nearest that a study has.',
    'additivity_tolerance': 'How far base value + SHAP may miss a prediction, in standard deviations of the predictions.',
    'importance_ratio_limit': 'How many times larger or smaller than the median of its fit a total importance may be.',
    'top_fraction': 'The part of the features that counts as the top, for Jaccard and top-k frequency.',
    'time_blocks': 'The most blocks of time that a test period is cut into, to estimate noise.',
    'strong_correlation': 'The least absolute correlation at which two features are listed as correlated.',
    'correlation_rows': 'The most explained rows of a study that correlations are taken on.',
    'twin_rows': 'The most explained rows of a model that are searched for twins.',
    'twins_kept': 'How many of the most striking twins of a model are listed.',
    'dependence_bins': 'The most bins that a numeric feature is cut into for its dependence band.',
    'dependence_values': 'The most values of a calendar feature, or of whole numbers that recur, that get a bin each.',
    'min_support': 'The share of the distinct members that must agree on a claim, in every window.',
    'min_members': 'The fewest distinct sound members that a window needs for a verdict.',
    'window_gap_errors': 'How many standard errors of row noise a lead must exceed in each window.',
    'gap_errors': 'How many standard errors of row and training noise a lead must exceed over all windows, before the allowance for many claims.',
    'drift_errors': 'By how many standard errors the test errors must contradict a lead to overturn it.',
    'change_errors': 'By how many standard errors of test and training noise they must do so for it to be called drift.',
    'confirm_errors': 'By how many standard errors the test rows must bear out a direction or an interaction.',
    'effect_zones': 'How many equally filled zones of its values the direction of a feature is judged on.',
    'effect_levels': 'How many of the most frequent levels of a text get a direction.',
    'max_reversal': 'How far a curve may go against its direction, as a part of how far it goes along it, before it bends.',
    'borrowed_share': 'The part of the importance of a closely tied feature below which a feature gets no direction.',
    'unused_share': 'The share of all importance below which a variable that is not needed counts as unused.',
    'min_interaction': 'The least strength of an interaction, as a part of the geometric mean of the two importances.',
    'min_shift': 'The least change of a share from one window to the next that moves the story.',
    'shift_memory': 'How many earlier shifts of a share count toward its noise and its long shift.',
    'assumed_rows': 'How many rows the models of an import without rows are taken to have learnt from.',
    'judged_windows': 'On how many of the latest windows a signed claim is judged.',
    'verdict_depth': 'How many features must hold in order for the verdict stable.',
    'min_weight': 'The importance, as a part of the largest, at which a feature carries weight.',
    'max_claim_depth': 'The most features that a claim is tested for.',
    'min_skill': 'By what part the test error must be below that of the best naive forecast.',
    'min_ic_gain': 'By how much the test IC must be above 0 and that of the best naive forecast.',
    'skill_errors': 'How many standard errors over blocks of time the skill must exceed.',
} %}

{% for name, description in descriptions.items() %}
    select
        '{{ name }}' as name,
        cast({{ var(name) }} as double) as value,
        '{{ description | replace("'", "''") }}' as description
    {% if not loop.last %}union all{% endif %}
{% endfor %}
