preset: fast
data: {papers: papers.jsonl}
model: {dim: 4}
text: {encoder: gru+bag, max_tokens: 8}
words: {max_words: 30}
walks: {per_node: 10}
train: {max_steps: 30, walks_per_step: 4}
