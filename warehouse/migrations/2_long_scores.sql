-- Format 2: forecasts are stored by row and SQL scores them, and windows have names of their own.
alter table raw.meta add column project_digest varchar; -- of the dbt project that built the marts

alter table raw.studies add column task varchar; -- 'regression' or 'classification'
alter table raw.studies add column positive_class varchar;
alter table raw.studies add column target_units varchar; -- `units`, before any scaling of series
alter table raw.studies add column form varchar; -- 'level' or 'relative'
alter table raw.studies add column splitting varchar; -- how rows become windows, such as 'rolling_origin'

alter table raw.features add column variable varchar; -- the column that it is made of
alter table raw.features add column description varchar;

-- An import's windows have only a label, and perhaps a date.
create table raw.new_windows as select * from raw.windows;
drop table raw.windows;
alter table raw.new_windows rename to windows;
alter table raw.windows add column window_key varchar; -- a hash of the next two, and of the features
alter table raw.windows add column cutoffs varchar; -- a JSON object
alter table raw.windows add column rows_hash varchar;
alter table raw.windows add column label varchar;

-- row_id counts from 0 in each period of a window, in the order of step, then series.
create table raw.rows (
    study varchar not null,
    window_id integer not null,
    period varchar not null, -- 'val' or 'test'
    row_id bigint not null,
    series varchar,
    "time" timestamp,
    step bigint not null, -- position on the time axis that all series share
    actual double not null,
    row_key varchar, -- the user's own name for the row
    is_extra boolean -- explained beyond the even sample, and so left out of figures for all rows
);
insert into raw.rows by name
select study, window_id, 'test' as period, row_id, series, "time", step, actual from raw.test_rows;

create table raw.naive_forecasts (
    study varchar not null,
    window_id integer not null,
    period varchar not null,
    row_id bigint not null,
    naive varchar not null, -- such as 'last', 'seasonal' or 'median'
    prediction double not null
);
insert into raw.naive_forecasts
select study, window_id, 'test' as period, row_id, substr(naive, 7) as naive, prediction
from raw.test_rows unpivot (prediction for naive in (naive_last, naive_seasonal, naive_median));
drop table raw.test_rows;

-- A label of a series is (value - centre) / spread. A study that is not scaled has a spread of 1.
create table raw.series_scales (
    study varchar not null,
    window_id integer not null,
    series varchar not null,
    centre double not null,
    spread double not null
);

-- Explained rows only.
create table raw.segments (
    study varchar not null,
    window_id integer not null,
    row_id bigint not null,
    segment_column varchar not null,
    segment_value varchar not null,
    is_judged boolean not null -- false for an id column with too many levels to be segments
);

-- Every validation and test row, for every model that could predict.
alter table raw.predictions add column period varchar default 'test';

-- Scores that came without the predictions behind them: from imports, and from format 1.
create table raw.reported_scores (
    model_id integer not null,
    period varchar not null,
    metric varchar not null,
    score double not null
);
insert into raw.reported_scores
select model_id, split_part(name, '_', 1) as period, split_part(name, '_', 2) as metric, score
from raw.models unpivot (score for name in (val_mae, test_mae, val_rmse, test_rmse, val_ic, test_ic));

create table raw.reported_naive_scores as
select
    study, window_id, naive, split_part(name, '_', 1) as period, split_part(name, '_', 2) as metric, score
from raw.naive_scores unpivot (score for name in (val_mae, test_mae, val_rmse, test_rmse, val_ic, test_ic));
drop table raw.naive_scores;

alter table raw.models drop column val_mae;
alter table raw.models drop column test_mae;
alter table raw.models drop column val_rmse;
alter table raw.models drop column test_rmse;
alter table raw.models drop column val_ic;
alter table raw.models drop column test_ic;

-- A model that was refitted without a variable, to see whether it is needed. It is never a member.
-- The one that these are compared with has an empty text.
alter table raw.models add column left_out varchar;

-- Sums of two features' interaction values over the explained rows of a stretch of time, which begins at
-- row_id: of all its rows where the segment is NULL. A pair that is absent counts as 0.
create table raw.interactions (
    explanation_id integer not null,
    feature_id integer not null,
    other_feature_id integer not null,
    segment_column varchar,
    segment_value varchar,
    row_id bigint not null,
    n_rows integer not null,
    absolute_sum double,
    square_sum double,
    error_sum double -- of each value times the row's test error
);

-- The SHAP values of a model on the explained rows of the window before its own.
create table raw.previous_shap_values (
    explanation_id integer not null,
    row_id bigint not null,
    feature_id integer not null,
    value double
);

create table raw.signed_claims (
    study varchar not null,
    name varchar not null,
    claim varchar not null, -- a JSON object
    data_hash varchar,
    signed_at timestamp not null,
    withdrawn_at timestamp
);

-- What a signed claim's check found, on the windows from first_window_id to window_id.
create table raw.claim_checks (
    study varchar not null,
    name varchar not null,
    signed_at timestamp not null,
    window_id integer not null,
    first_window_id integer not null,
    test_end timestamp,
    holds boolean not null,
    support double,
    objection varchar,
    message varchar not null
);

-- Of the table that a study last read, to tell which of its rows a later table restates.
create table raw.row_hashes (
    study varchar not null,
    step bigint not null,
    "time" timestamp,
    row_hash ubigint not null
);
