-- How far each feature's share moved from one window's members to the next, and how far noise moves it.
with shifts as (
    select * from {{ ref('int_member_shifts') }}
),

variances as (
    select * from {{ ref('int_share_variances') }}
),

paired as (
    select
        shifts.*,
        later.feature,
        member_variance + if(is_same_rows, 0, earlier.row_variance + later.row_variance) as own_variance,
        earlier.training_variance + later.training_variance as training_variance,
        -- Growing windows share most of their training rows, though models weigh the new ones more.
        coalesce(least(1, 2 * (1 - earlier.n_growing / later.n_growing)), 1) as unshared
    from shifts
    inner join variances as later using (set_id, window_id, feature_id)
    inner join variances as earlier
        on
            shifts.set_id = earlier.set_id and shifts.window_id = earlier.window_id + 1
            and shifts.feature_id = earlier.feature_id
),

noisy as (
    select
        *,
        sqrt(pow({{ var('gap_errors') }}, 2) + 2 * ln(count(*) over chart)) as n_errors,
        -- The scatter of earlier shifts, by a measure that a real change among them does not inflate.
        if(count(*) over past >= 3, 1.4826 * median(abs(shift)) over past, 0) as scatter,
        n_errors * greatest(sqrt(own_variance + unshared * training_variance), scatter) as noise,
        rank() over (chart order by share desc) = 1
        and rank() over (chart order by share_before desc) > 1 as takes_the_lead,
        shift + coalesce(sum(shift) over past, 0) as long_shift,
        n_errors * sqrt(own_variance + training_variance) as long_noise
    from paired
    window
        chart as (partition by set_id, window_id),
        past as (
            partition by set_id, feature_id order by window_id
            rows between {{ var('shift_memory') }} preceding and 1 preceding
        )
)

-- A model with a long memory learns a new leader in small steps. These count together when it arrives.
select
    set_id, window_id, feature_id, feature, is_same_rows, share_before, share, shift, takes_the_lead,
    round(
        greatest(
            abs(shift) / greatest(noise, {{ var('min_shift') }}),
            if(takes_the_lead, long_shift, 0) / greatest(long_noise, {{ var('min_shift') }})
        ),
        6
    ) as shift_to_noise
from noisy
