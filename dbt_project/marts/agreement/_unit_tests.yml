unit_tests:
  - name: fits_weigh_the_same_and_a_set_of_one_has_no_agreement
    model: within_fit_stability
    given:
      - input: ref('int_set_totals')
        format: sql
        rows: >-
          select 's' as study, 'e' as engine, 'm' as method, unnest([0.0, 0.5])::double as eps,
          unnest(['narrow', 'wide']) as set_id,
          2 as n_fits, 2 as n_members, 2 as n_sound, 0 as n_unexplained, 1 as mean_set_size,
          1 as min_set_size, 1 as max_set_size
      - input: ref('int_member_pairs')
        format: sql
        rows: >-
          select 'wide' as set_id, 0 as window_id,
          'feature' as level, 'model' as differs_in, seed, spearman, 0 as kendall, 0 as jaccard
          from (values (0, 1), (0, 1), (0, 1), (1, 0)) as pairs (seed, spearman)
    expect:
      rows:
        - {eps: 0, mean_spearman: null, n_pairs: 0}
        - {eps: 0.5, mean_spearman: 0.5, n_pairs: 4}
