import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { Layout, Shapes } from "./layout.ts";

/** Above this many edges, ranks are found the quick way. */
const MAX_CAREFUL_EDGES = 200;

/** Leaves and arrives level, and passes through each point between. */
function path(points: Point[]): string {
  const curves = points.map(({ x, y }, index) => {
    const from = points[index - 1];
    if (!from) return `M${x} ${y}`;
    const middle = (from.x + x) / 2;
    return `C${middle} ${from.y} ${middle} ${y} ${x} ${y}`;
  });
  return curves.join("");
}

function layOut({ sizes, edges }: Shapes): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  const ranker = edges.length > MAX_CAREFUL_EDGES ? "tight-tree" : "network-simplex";
  graph.setGraph({ rankdir: "LR", ranker, nodesep: 12, edgesep: 6, ranksep: 48, marginx: 16, marginy: 16 });
  sizes.forEach(([width, height], index) => graph.setNode(`${index}`, { width, height }));
  for (const [from, to] of edges) graph.setEdge(`${from}`, `${to}`, {});
  layout(graph);

  const box = (index: number) => ({ x: 0, y: 0, ...graph.node(`${index}`) });
  const side = (index: number, sign: number): Point => {
    const { x, y, width } = box(index);
    return { x: x + (sign * width) / 2, y };
  };
  const route = ([from, to]: [number, number]): string => {
    const sign = Math.sign(box(to).x - box(from).x);
    const between = graph.edge(`${from}`, `${to}`).points?.slice(2, -2) ?? [];
    return path([side(from, sign), ...between, side(to, -sign)]);
  };
  const { width = 0, height = 0 } = graph.graph();
  return {
    size: [width, height],
    corners: sizes.map((_, index) => [side(index, -1).x, box(index).y - box(index).height / 2]),
    paths: edges.map(route),
  };
}

onmessage = ({ data }: MessageEvent<Shapes>) => {
  postMessage(layOut(data));
};
