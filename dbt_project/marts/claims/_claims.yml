models:
  - name: claims
    description: >-
      Every claim that was judged, of every kind.
      One row per study, engine, method, eps, kind, subject, level, segment.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps, kind, subject, level, segment"}}
      - finite
    columns:
      - &study {name: study, data_type: varchar,
          description: "The study's name."}
      - &engine {name: engine, data_type: varchar,
          description: "The model search."}
      - &method {name: method, data_type: varchar,
          description: "How the explanations were computed."}
      - &eps {name: eps, data_type: double,
          description: "The tolerance ε of the Rashomon set."}
      - {name: kind, data_type: "varchar",
          description: "top, among, raises, lowers, bends, needs or interacts."}
      - {name: subject, data_type: "varchar",
          description: "The names that it is about, with commas between them."}
      - {name: level, data_type: "varchar",
          description: "Whether those are of a feature, a group or a variable."}
      - &segment {name: segment, data_type: varchar,
          description: "COLUMN=VALUE, or all for all rows."}
      - &segment_column {name: segment_column, data_type: varchar,
          description: "The column that makes the segment. NULL for all rows."}
      - &segment_value {name: segment_value, data_type: varchar,
          description: "Its value in the segment."}
      - &holds {name: holds, data_type: boolean,
          description: "Whether the claim passes every test."}
      - &support {name: support, data_type: double,
          description: "The share of distinct members that agree, in the worst window."}
      - &margin_to_noise {name: margin_to_noise, data_type: double,
          description: "The claim's margin over the one that noise could give. It must exceed 1."}
      - &objection {name: objection, data_type: varchar,
          description: "The first test that it fails, as a code."}
      - &message {name: message, data_type: varchar,
          description: "The same in plain words."}
      - {name: statement, data_type: varchar,
          description: "The first part of the message: what is claimed."}
      - {name: evidence, data_type: varchar,
          description: "The rest of the message: why the claim holds, or why it does not."}
      - &set_id {name: set_id, data_type: varchar,
          description: "One key for study, engine, method and eps, the same in every build."}

  - name: effects
    description: >-
      Which way the forecast goes with a feature, and by how much.
      One row per study, engine, method, eps, feature, label, segment.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps, feature, label, segment"}}
      - finite
    columns:
      - *study
      - *engine
      - *method
      - *eps
      - {name: feature, data_type: "varchar",
          description: "The feature's name."}
      - {name: label, data_type: "varchar",
          description: "The level of a text, which is compared with its other levels."}
      - *segment
      - *segment_column
      - *segment_value
      - {name: direction, data_type: "varchar",
          description: "raises, lowers, bends, disputed or none."}
      - *holds
      - {name: low_value, data_type: "double",
          description: "The mean of the lowest fifth of its values."}
      - {name: high_value, data_type: "double",
          description: "The mean of the highest fifth."}
      - {name: effect, data_type: "double",
          description: "The change of the forecast from the one to the other, as the members' mean."}
      - {name: effect_min, data_type: "double",
          description: "The least of any member in any window."}
      - {name: effect_max, data_type: "double",
          description: "The largest."}
      - {name: units, data_type: "varchar",
          description: "The units of the effect."}
      - {name: points, data_type: "double",
          description: "For classes, the effect in percentage points of probability, as a mean over rows."}
      - {name: points_min, data_type: "double", description: "The same of effect_min."}
      - {name: points_max, data_type: "double", description: "The same of effect_max."}
      - *support
      - *margin_to_noise
      - *objection
      - *set_id

  - name: reliance
    description: >-
      Can a good model do without a variable?
      One row per study, engine, method, eps, variable.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps, variable"}}
      - finite
    columns:
      - *study
      - *engine
      - *method
      - *eps
      - {name: variable, data_type: "varchar",
          description: "A covariate, the target's own past, or the calendar."}
      - {name: status, data_type: "varchar",
          description: "needed, replaceable, unused, unclear or untried."}
      - *holds
      - {name: rise, data_type: "double",
          description: "By what part the best recipe's test error rises without it."}
      - {name: rise_low, data_type: "double",
          description: "The lower end of its 95% interval."}
      - {name: rise_high, data_type: "double",
          description: "The upper end."}
      - {name: credit_goes_to, data_type: "varchar",
          description: "The variable that gains most importance in its place."}
      - {name: refitted_families, data_type: "varchar[]",
          description: "The families of the recipes that were refitted."}
      - {name: is_stand_in, data_type: "boolean",
          description: "Whether quick's best recipe stood in for the engine's."}
      - *objection
      - *set_id

  - name: interactions
    description: >-
      Does the effect of one feature depend on another? It needs --interactions.
      One row per study, engine, method, eps, feature_a, feature_b.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps, feature_a, feature_b"}}
      - finite
    columns:
      - *study
      - *engine
      - *method
      - *eps
      - {name: feature_a, data_type: "varchar",
          description: "The feature that comes first."}
      - {name: feature_b, data_type: "varchar",
          description: "The other feature."}
      - {name: strength, data_type: "double",
          description: "Mean |interaction value| of the pair, averaged over members."}
      - {name: share, data_type: "double",
          description: "That as a part of the total importance."}
      - {name: min_rank, data_type: "bigint",
          description: "The pair's best rank in any member that has it."}
      - {name: max_rank, data_type: "bigint",
          description: "Its worst."}
      - *holds
      - *support
      - *objection
      - *set_id

  - name: segment_disagreements
    description: >-
      Where opposite claims hold in two segments.
      One row per study, engine, method, eps, segment_column, kind, subject.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, eps, segment_column, kind, subject"}}
      - finite
    columns:
      - *study
      - *engine
      - *method
      - *eps
      - *segment_column
      - {name: kind, data_type: "varchar",
          description: "direction, top or among."}
      - {name: subject, data_type: "varchar",
          description: "The feature whose direction differs, or the level that is ranked."}
      - {name: sides, data_type: "map(varchar, varchar[])",
          description: "The segments of each direction or leader."}
      - *message
      - *set_id
