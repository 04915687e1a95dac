import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { Layout, Shapes } from "./layout.ts";

/** Above this many edges, ranks are found the quick way. */
const MAX_CAREFUL_EDGES = 200;

/** Up to this many nodes, both directions are tried, to see which suits a frame of about this shape. */
const MAX_NODES_BOTH_WAYS = 60;
const FRAME = { width: 760, height: 480 };

/** Leaves and arrives along the direction of the graph, and passes through each point between. */
function path(points: Point[], isDownward: boolean): string {
  const curves = points.map(({ x, y }, index) => {
    const from = points[index - 1];
    if (!from) return `M${x} ${y}`;
    const [midX, midY] = [(from.x + x) / 2, (from.y + y) / 2];
    return `C${isDownward ? `${from.x} ${midY} ${x} ${midY}` : `${midX} ${from.y} ${midX} ${y}`} ${x} ${y}`;
  });
  return curves.join("");
}

function layOut({ sizes, edges }: Shapes, isDownward: boolean): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  const ranker = edges.length > MAX_CAREFUL_EDGES ? "tight-tree" : "network-simplex";
  const spacing = { nodesep: 14, edgesep: 8, ranksep: isDownward ? 36 : 48, marginx: 16, marginy: 16 };
  graph.setGraph({ rankdir: isDownward ? "TB" : "LR", ranker, ...spacing });
  sizes.forEach(([width, height], index) => graph.setNode(`${index}`, { width, height }));
  for (const [from, to] of edges) graph.setEdge(`${from}`, `${to}`, {});
  layout(graph);

  const box = (index: number) => ({ x: 0, y: 0, ...graph.node(`${index}`) });
  const side = (index: number, facing: number): Point => {
    const [{ x, y, width, height }, other] = [box(index), box(facing)];
    return isDownward
      ? { x, y: y + (Math.sign(other.y - y) * height) / 2 }
      : { x: x + (Math.sign(other.x - x) * width) / 2, y };
  };
  const route = ([from, to]: [number, number]): string => {
    const between = graph.edge(`${from}`, `${to}`).points?.slice(2, -2) ?? [];
    return path([side(from, to), ...between, side(to, from)], isDownward);
  };
  const { width = 0, height = 0 } = graph.graph();
  return {
    size: [width, height],
    corners: sizes.map(([width, height], index) => [box(index).x - width / 2, box(index).y - height / 2]),
    paths: edges.map(route),
  };
}

function fit({ size: [width, height] }: Layout): number {
  return Math.min(1, FRAME.width / width, FRAME.height / height);
}

onmessage = ({ data }: MessageEvent<Shapes>) => {
  const across = layOut(data, false);
  const down = data.sizes.length <= MAX_NODES_BOTH_WAYS ? layOut(data, true) : across;
  postMessage(fit(down) > fit(across) ? down : across);
};
