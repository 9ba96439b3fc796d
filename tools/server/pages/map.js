// The exported map's own code, in a frame. Here it lights up the results of the real search.
import {call, hasText, model, typesInOrder} from "./api.js";
import {counted, element, number, urlOf} from "./dom.js";
import {lookUp, requestOf} from "./search.js";

const MAIN_RESULTS = 50;
const OTHER_RESULTS = 5;
const PAUSE_IN_TYPING = 250; // milliseconds
const PAUSE_IN_WAITING = 500;

let kept = {stamp: null, data: null};

/** The server lays the map out when it is first asked for. Null if the user has gone elsewhere meanwhile. */
async function mapData(say, isCurrent) {
  while (kept.stamp !== model.stamp) {
    const reply = await call("map");
    if (reply.status !== "preparing") kept = {stamp: model.stamp, data: reply};
    else if (!isCurrent()) return null;
    else {
      say("The map is being laid out. For a large model that takes a minute.");
      await new Promise((resume) => setTimeout(resume, PAUSE_IN_WAITING));
    }
  }
  return kept.data;
}

/** What the text names comes first. It fails only if the search of every type does. */
async function nodesFound(parameters) {
  const types = typesInOrder().filter((type) => !type.is_outside);
  if (!hasText()) return lookUp(parameters.q, types, true);
  const ask = (type, i) => call("search", {...requestOf(parameters, type), k: i ? OTHER_RESULTS : MAIN_RESULTS});
  const outcomes = await Promise.allSettled(types.map(ask));
  const replies = outcomes.flatMap((outcome) => outcome.value ?? []);
  if (!replies.length) throw outcomes[0].reason;
  return replies.sort((a, b) => Boolean(b.named) - Boolean(a.named)).flatMap((reply) => reply.results);
}

/** As the map's model.js describes it. */
function sourceOf(data, parameters, isCurrent) {
  const nodeOf = (point) => `${data.types[data.type[point]]}:${data.id[point]}`;
  const pointOf = new Map(data.id.map((_, point) => [nodeOf(point), point]));
  const answer = async (q) => {
    if (!q) return null;
    try {
      const nodes = await nodesFound({...parameters, q});
      const found = nodes.flatMap(({node}) => pointOf.get(node) ?? []);
      const unseen = nodes.length - found.length;
      const remark = unseen ? `, of which ${number(unseen)} are not in this sample` : "";
      return {found, summary: `The best ${counted(nodes.length, "result")}${remark}`};
    } catch (error) {
      return {found: [], summary: error.message};
    }
  };
  let pause = null;
  return {
    placeholder: document.getElementById("query").placeholder,
    start: {query: parameters.q, point: pointOf.get(parameters.node)},
    search(q, show) {
      clearTimeout(pause);
      pause = setTimeout(async () => {
        if (!isCurrent()) return;
        history.replaceState(null, "", urlOf("map", {...parameters, q}));
        show(await answer(q));
      }, PAUSE_IN_TYPING);
    },
    linkTo: (point) => `./${urlOf("node", {id: nodeOf(point)})}`,
  };
}

export async function mapView(parameters, {say, isCurrent}) {
  const data = await mapData(say, isCurrent);
  if (!data) return {title: "Map", content: null};
  const frame = element("iframe", {src: "map_frame.html", title: "The map"});
  const source = sourceOf(data, parameters, isCurrent);
  frame.map = {data, source};
  const isLeftOut = parameters.node && source.start.point === undefined;
  return {title: "Map", content: [isLeftOut ? element("p.note", {}, `${parameters.node} is not among the map's points.`) : null, frame]};
}
