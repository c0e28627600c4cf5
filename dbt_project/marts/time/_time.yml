models:
  - name: story_shifts
    description: >-
      Did a window's good models tell another story than those before them?
      One row per study, engine, method, window_id, for all windows but the first, at the headline ε.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, engine, method, window_id"}}
      - holds: {arguments: {rule: "moved = (len(features) > 0)"}}
    columns:
      - {name: study, data_type: "varchar",
          description: "The study's name."}
      - {name: engine, data_type: "varchar",
          description: "The model search."}
      - {name: method, data_type: "varchar",
          description: "How the explanations were computed."}
      - {name: window_id, data_type: "integer",
          description: "The later window, counted from 0."}
      - {name: moved, data_type: "boolean",
          description: "Whether a feature's share shifted beyond its noise."}
      - {name: features, data_type: "varchar[]",
          description: "The features that did, from the largest gain to the largest loss."}
      - {name: shifts, data_type: "double[]",
          description: "The change of the share of each."}
      - {name: shift_to_noise, data_type: "double",
          description: "The largest shift over the one that noise could give. Above 1 the story moved."}
      - {name: is_same_rows, data_type: "boolean",
          description: "Whether both sides explained the same rows, so that the period cannot be the cause."}
      - {name: message, data_type: "varchar",
          description: "The same in plain words."}

  - name: claim_history
    description: >-
      What the check of each signed claim found as each window arrived.
      One row per study, name, window_id, and signed_at where a name was used again.
    config: {contract: {enforced: true}}
    data_tests:
      - one_row_per: {arguments: {key: "study, name, signed_at, window_id"}}
    columns:
      - {name: study, data_type: "varchar",
          description: "The study's name."}
      - {name: name, data_type: "varchar",
          description: "The name that the claim was signed under."}
      - {name: window_id, data_type: "integer",
          description: "The latest window that was judged."}
      - {name: first_window_id, data_type: "integer",
          description: "The earliest."}
      - {name: test_end, data_type: "timestamp",
          description: "When the test period of the latest ends."}
      - {name: holds, data_type: "boolean",
          description: "Whether the claim held."}
      - {name: support, data_type: "double",
          description: "The share of distinct members that agreed, in the worst window."}
      - {name: objection, data_type: "varchar",
          description: "The first test that it failed, as a code."}
      - {name: message, data_type: "varchar",
          description: "The same in plain words."}
      - {name: claim, data_type: "varchar",
          description: "The options of the claim, as JSON."}
      - {name: signed_at, data_type: "timestamp",
          description: "When it was signed, in UTC."}
      - {name: data_hash, data_type: "varchar",
          description: "The hash of the data at that time."}
      - {name: withdrawn_at, data_type: "timestamp",
          description: "When it was withdrawn, in UTC. NULL while it is watched."}
