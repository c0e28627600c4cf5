-- The raw schema as format 1 had it. Jobs and imports hand over tables with the natural keys
-- (study, engine, seed, window_id, model, method, feature); loading swaps those for the integer
-- ids below, so that the long tables stay narrow. NaN and infinity are stored as NULL.
create schema raw;

create table raw.studies (
    study varchar not null,
    source varchar not null, -- 'trained' or 'imported'
    metric varchar not null, -- decides membership: 'mae', 'rmse' or 'ic'
    eps double [] not null,
    data_name varchar,
    data_hash varchar,
    target varchar,
    units varchar, -- of predictions and SHAP values, in words
    label_span integer, -- time steps over which neighbouring rows' errors overlap: horizon + gap
    settings varchar, -- a JSON object
    notes varchar [] -- sentences on how the data was read
);

create table raw.features (
    study varchar not null,
    feature_id integer not null, -- counts from 0 in each study
    feature varchar not null,
    feature_group varchar not null,
    kind varchar not null -- 'target_lag', 'covariate' or 'calendar'
);

-- Trained studies only. Bounds are times of labels, and NULL where the series share no calendar.
create table raw.windows (
    study varchar not null,
    window_id integer not null,
    train_start timestamp,
    train_end timestamp,
    val_start timestamp,
    val_end timestamp,
    test_start timestamp,
    test_end timestamp,
    train_steps bigint not null,
    val_steps bigint not null,
    test_steps bigint not null,
    n_train bigint not null,
    n_val bigint not null,
    n_test bigint not null
);

create table raw.naive_scores (
    study varchar not null,
    window_id integer not null,
    naive varchar not null, -- 'last', 'seasonal' or 'median'
    val_mae double,
    test_mae double,
    val_rmse double,
    test_rmse double,
    val_ic double,
    test_ic double
);

-- Every test row. row_id counts from 0 in each window, in the order of step, then series.
create table raw.test_rows (
    study varchar not null,
    window_id integer not null,
    row_id bigint not null,
    series varchar,
    "time" timestamp,
    step bigint not null, -- position on the time axis that all series share
    actual double not null,
    naive_last double not null,
    naive_seasonal double not null,
    naive_median double not null
);

-- Explained rows only.
create table raw.feature_values (
    study varchar not null,
    window_id integer not null,
    row_id bigint not null,
    feature_id integer not null,
    value double, -- as the models saw it
    label varchar -- the text that the value stands for, if any
);

create table raw.fits (
    study varchar not null,
    engine varchar not null,
    seed integer not null,
    window_id integer not null,
    data_hash varchar,
    settings varchar, -- a JSON object
    versions varchar, -- a JSON object: library to version
    fit_seconds double,
    explain_seconds double,
    finished_at timestamp
);

create table raw.models (
    model_id integer not null,
    study varchar not null,
    engine varchar not null,
    seed integer not null,
    window_id integer not null,
    model varchar not null,
    family varchar not null,
    val_mae double,
    test_mae double,
    val_rmse double,
    test_rmse double,
    val_ic double,
    test_ic double,
    prediction_hash varchar, -- equal for models of a window that predict the same
    failure varchar -- why it could not fit or predict; it then has no scores
);

-- Every test row, for every model that was explained.
create table raw.predictions (
    model_id integer not null,
    row_id bigint not null,
    prediction double
);

create table raw.explanations (
    explanation_id integer not null,
    model_id integer not null,
    method varchar not null,
    status varchar not null, -- 'done', 'failed' or 'not_applicable'; only 'done' has values
    reason varchar, -- for the other two
    base_value double,
    n_rows integer,
    is_exact boolean,
    is_finite boolean,
    additivity_error double, -- largest |base + sum of SHAP - predict| of a row
    prediction_std double,
    rounding_error double -- allowance for float32 arithmetic in the model's library
);

-- Trained models have a row for every feature. In imported ones an absent row means 0.
create table raw.shap_values (
    explanation_id integer not null,
    row_id bigint not null,
    feature_id integer not null,
    value double,
    std_error double -- of sampled values
);

-- Imported mean |SHAP| of explanations that have no row-level values. An absent row means 0.
create table raw.importances (
    explanation_id integer not null,
    feature_id integer not null,
    value double not null
);

-- One row, about the file itself.
create table raw.meta (
    format_version integer not null,
    marts varchar not null, -- 'stale', 'building' (or left half built) or 'fresh'
    dbt_models varchar [] not null -- the models that one dbt invocation must build to reach 'fresh'
);

insert into raw.meta values (1, 'stale', []);
