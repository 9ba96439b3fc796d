preset: fast
data: {papers: papers.jsonl}
model: {dim: 4}
train: {max_steps: 1000000, stop: never}
