// Calls to the server, and what every view knows of its model.
const TOKEN_KEY = "carl.token";

export class Refusal extends Error {
  constructor(status, reply) {
    super(reply.error);
    this.status = status;
    this.candidates = reply.candidates ?? [];
  }
}

export const rememberToken = (token) => localStorage.setItem(TOKEN_KEY, token);
export const hasToken = () => localStorage.getItem(TOKEN_KEY) !== null;

/** A GET, or a POST if there is a request. Throws a Refusal. */
export async function call(path, request) {
  const headers = hasToken() ? {Authorization: `Bearer ${localStorage.getItem(TOKEN_KEY)}`} : {};
  const post = {method: "POST", body: JSON.stringify(request), headers: {...headers, "Content-Type": "application/json"}};
  const unreachable = () => {
    throw new Refusal(0, {error: "the server does not answer; start it again, and reload this page"});
  };
  const response = await fetch(`api/${path}`, request ? post : {headers}).catch(unreachable);
  const reply = await response.json().catch(unreachable);
  if (!response.ok) throw new Refusal(response.status, reply);
  return reply;
}

/** The reply of /api/model, with `topics` as a map by id, and `years` as /api/topics gives them. */
export const model = {};

/** The server may have moved to another model since the last view. */
export async function refreshModel() {
  const outline = await call("model");
  if (outline.stamp === model.stamp) return;
  const {topics, years} = await call("topics");
  Object.assign(model, outline, {years, topics: new Map(topics.map((topic) => [topic.topic, topic]))});
}

export const typeNamed = (name) => model.types.find((type) => type.name === name);
export const mainType = () => typeNamed(model.main_type);
export const hasText = () => model.types.some((type) => type.has_text);

/** The main type comes first, and then people, hubs and outside works. */
export function typesInOrder() {
  const place = (type) => (type === mainType() ? -1 : Number(type.is_hub) + Number(type.is_outside));
  return model.types.filter((type) => type.count > 0).sort((a, b) => place(a) - place(b));
}

/** The topics within another, or the broad ones. */
export const topicsWithin = (parent = null) => [...model.topics.values()].filter((topic) => topic.parent === parent);
