carl_model_format: 2
words: 161
types:
  - {name: "author", nodes: 12, added: 0, hub: false, text: false, features: false, dois: false}
  - {name: "paper", nodes: 20, added: 3, hub: false, text: true, features: true, dois: true}
  - {name: "venue", nodes: 2, added: 0, hub: true, text: false, features: false, dois: false}
relations:
  - {name: "writes", from: "author", to: "paper", edges: 37}
  - {name: "cites", from: "paper", to: "paper", edges: 52}
  - {name: "appears_in", from: "paper", to: "venue", edges: 16}
config:
  preset: default
  data:
    papers: [papers.jsonl]
    columns: {}
    aliases: ""
    since: none
    before: none
    min_venue_papers: 0
    venues: []
    require_abstract: false
    skip_bad: false
    features: {paper: features.npy}
  model:
    objective: se-hsg
    dim: 8
    loss: softmax
    gamma: 1
    temperature: 0.12
    correction: 0.75
    free_share: 0.5
    warm_start: true
  text:
    encoder: gru+bag
    max_tokens: 32
    bag_tokens: 256
    word_dropout: 0.3
  words:
    source: svd
    file: ""
    min_texts: 3
    max_words: 100000
    whiten: true
    train: true
    epochs: 50
    window: 5
  walks:
    kind: mixed
    metapaths: [[author, paper, author]]
    metapath_share: 0.25
    hubs: [venue]
    per_node: 1000
    length: 15
    window: 7
    distance_power: 1
    half_life: 3
    start_power: 0
    p: 1
    q: 1
  negatives:
    count: 1
    power: 0.75
    pool: 128
  train:
    seed: 0
    walks_per_step: 64
    learning_rate: 0.004
    word_rate: 0.001
    encoder_rate: 0.0005
    stop: holdout
    patience: 4
    epochs: 0
    max_steps: 40
    precision: half
  finish:
    rounds: 1
    textless_weight: 0.3
    text_blend: 0.4
    free_weight: 0.2
    textless_rounds: 6
    centre: 0.5
    activity: 0.5
steps: 40
