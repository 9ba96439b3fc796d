preset: fast
model: {objective: se-hsg, dim: 128, loss: softmax, gamma: 1, temperature: 0.12, correction: 0.75,
  free_share: 0.5, warm_start: true}
text: {encoder: bag, max_tokens: 100, bag_tokens: 256, word_dropout: 0.3}
words: {source: svd, file: "", min_texts: 3, max_words: 100000, whiten: true, train: true, epochs: auto,
  window: 5}
walks: {kind: mixed, metapaths: auto, metapath_share: 0.25, hubs: auto, per_node: 1000, length: 15, window: 7,
  distance_power: 1, half_life: 3, start_power: 0, p: 1, q: 1}
negatives: {count: 1, power: 0.75, pool: 128}
train: {seed: 0, walks_per_step: auto, learning_rate: 0.004, word_rate: 0.001, encoder_rate: 0.0005,
  stop: holdout, patience: 2, epochs: 0, max_steps: auto, precision: half}
finish: {rounds: 1, textless_weight: 0.3, text_blend: 0.4, free_weight: 0.1, textless_rounds: 6, centre: 0.5,
  activity: 0.5}
