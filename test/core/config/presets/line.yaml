preset: line
model: {objective: line, dim: 128, loss: triplet, gamma: 1, temperature: 0.1, correction: 0, free_share: 0,
  warm_start: false}
text: {encoder: gru, max_tokens: 100, bag_tokens: 256, word_dropout: 0}
words: {source: word2vec, file: "", min_texts: 3, max_words: 100000, whiten: true, train: false, epochs: auto,
  window: 5}
walks: {kind: random, metapaths: auto, metapath_share: 0.25, hubs: [], per_node: 300, length: 2, window: 7,
  distance_power: 0, half_life: 0, start_power: 1, p: 1, q: 1}
negatives: {count: 5, power: 0.75, pool: 128}
train: {seed: 0, walks_per_step: 32, learning_rate: 0.0225, word_rate: 0.001, encoder_rate: auto, stop: loss,
  patience: 2, epochs: 1, max_steps: auto, precision: half}
finish: {rounds: 0, textless_weight: 1, text_blend: 0, free_weight: 1, textless_rounds: 0, centre: 0,
  activity: 0}
