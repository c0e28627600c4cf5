"""What it takes to check or repeat the study."""

from rashomon_lab.reports.exhibit import Exhibit, Section

IMPORTED = "The study was imported, so this is not known."


def _period(name: str) -> str:
    start, end = (
        f"replace(strftime({name}_{edge}, '%Y-%m-%d %H:%M'), ' 00:00', '')"
        for edge in ("start", "end")
    )
    return f"concat({start} || ' to ' || {end} || ', ', format('{{:,}} rows', n_{name}))"


SECTION = Section(
    "The data and the settings",
    [
        Exhibit(
            "data",
            "Data",
            "What the study was made from.",
            """from (
                select study,
                    unnest(['Source', 'Data', 'Hash', 'Target', 'Units', 'Metric', 'Reading'])
                        as "What",
                    unnest([source, data_name, data_hash, target, units, metric,
                        array_to_string(notes, ' ')]) as "Value"
                from marts.studies
            ) where "Value" != ''""",
            notes="""select study, 'The hash changes if any value that was used does. rashomon '
                || 'inspect prints it, given the study file below.' as note
            from marts.studies where source = 'trained'""",
        ),
        Exhibit(
            "windows",
            "Windows",
            "Models learn from the training rows. Validation rows choose the set; test rows "
            "measure skill and are explained.",
            f"""select study, window_id as "Window", {_period("train")} as "Training",
                {_period("val")} as "Validation", {_period("test")} as "Test",
                concat(format('{{:,.4g}}, ', naive_test_mae), replace(best_naive, '_', ' '))
                    as "Naive MAE and forecast"
            from marts.windows where n_train is not null order by window_id""",
            empty=IMPORTED,
        ),
        Exhibit(
            "settings",
            "Fits and versions",
            "Another version of a library can give other models.",
            """select study, engine, 'Fits' as "What",
                printf('seeds: %d, windows: %d, models: %d', count(distinct seed),
                    count(distinct window_id), sum(n_models)::int) as "Value"
            from marts.fits group by all
            union all
            select study, engine, 'Versions',
                string_agg(name || ' ' || value, ', ' order by name, value)
            from (
                select distinct study, engine, entry.key as name, entry.value ->> '$' as value
                from marts.fits, json_each(fits.versions) as entry
            )
            group by all""",
        ),
        Exhibit(
            "thresholds",
            "Thresholds",
            "The dbt variables that were in force.",
            """select name as "Name", value as "Value", description as "Meaning"
            from marts.thresholds order by name""",
        ),
    ],
)
