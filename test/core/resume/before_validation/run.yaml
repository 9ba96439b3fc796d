data: {papers: papers.jsonl}
model: {dim: 4}
words: {max_words: 30}
walks: {per_node: 10}
train: {max_steps: 3000, walks_per_step: 4, patience: 1000}
