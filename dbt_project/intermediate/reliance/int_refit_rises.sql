-- By what part the loss of the best recipe rises without a variable, in each window.
with losses as (
    select study, engine, window_id, left_out, family, period, block, n_units, loss, exponent
    from {{ ref('stg_refits') }}
    inner join {{ ref('stg_studies') }} using (study)
    inner join {{ ref('stg_metrics') }} using (metric)
    inner join {{ ref('int_model_losses') }} using (model_id, metric)
),

blocks as (
    select
        study, engine, window_id, period, block,
        refit.left_out as variable,
        refit.family,
        refit.exponent,
        refit.n_units / sum(refit.n_units) over same_period as weight,
        refit.loss - reference.loss as excess,
        abs(sum(refit.n_units * reference.loss) over same_period / sum(refit.n_units) over same_period)
            as scale,
        reference.loss as reference_loss
    from losses as refit
    inner join losses as reference using (study, engine, window_id, period, block)
    where refit.left_out != '' and reference.left_out = ''
    window same_period as (partition by study, engine, window_id, period, refit.left_out)
),

rises as (
    select
        *,
        sum(weight * excess) over (partition by study, engine, window_id, period, variable)
        / nullif(scale, 0) as rise
    from blocks
)

select
    study, engine, window_id, variable, family, exponent,
    {{ significant("max(rise) filter (period = 'val')", 10) }} as val_rise,
    {{ significant("max(rise) filter (period = 'test')", 10) }} as test_rise,
    count(*) filter (period = 'test') - 1 as degrees,
    -- The error of a ratio of two means, from one term a block.
    fsum(pow(weight * (excess - rise * abs(reference_loss)) / scale, 2)) filter (period = 'test')
    * (degrees + 1) / nullif(degrees, 0) as row_variance
from rises
group by study, engine, window_id, variable, family, exponent
