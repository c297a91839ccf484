// The task graph, in layers.
'use strict';

/**
 * The folds of each layer, ordered by where their parents stand so that few arcs cross.
 * @param {Fold[]} folds @param {Arc[]} arcs
 */
function layersOf(folds, arcs) {
  const places = folds.map(() => 0.5);
  return distinct(folds.map((fold) => fold.layer))
    .sort((a, b) => a - b)
    .map((layer) => {
      const members = d3.range(folds.length).filter((fold) => folds[fold].layer === layer);
      for (const fold of members) {
        const parents = arcs.filter((arc) => arc.to === fold);
        places[fold] = parents.length > 0 ? d3.sum(parents, (arc) => places[arc.from]) / parents.length : 0.5;
      }
      members.sort((a, b) => places[a] - places[b]);
      members.forEach((fold, i) => (places[fold] = (i + 0.5) / members.length));
      return members;
    });
}

/** @param {Fold[]} folds @param {Arc[]} arcs @param {number} number @returns {Tip} */
function foldTip(folds, arcs, number) {
  const fold = folds[number];
  const inputs = arcs
    .filter((arc) => arc.to === number)
    .map((arc) => [
      `From ${folds[arc.from].name}`,
      counted(arc.edges, 'edge') + (arc.bytes > 0 ? `, ${d3.format('.3~s')(arc.bytes)}B` : ''),
    ]);
  const rows = [
    ['Tasks', numberText(fold.tasks)],
    ['Run time', `${durationText(fold.runtime)} at the reference speed`],
    ...inputs.slice(0, 8),
    ...(inputs.length > 8 ? [['And', `${inputs.length - 8} more`]] : []),
  ];
  return { title: fold.name, rows };
}

/**
 * From left to right where the layers fit, and else downwards. Returns the height.
 * @param {Chart} chart @param {number} width @param {ScheduleData} data @param {boolean} marksPath
 */
function drawGraph(chart, width, data, marksPath) {
  const { folds, arcs } = /** @type {NonNullable<ScheduleData['graph']>} */ (data.graph);
  const { svg } = chart;
  const layers = layersOf(folds, arcs);
  const broadest = d3.max(layers, (layer) => layer.length) || 1;
  /** @param {Fold} fold */
  const detailOf = (fold) =>
    (fold.tasks > 1 ? `${numberText(fold.tasks)} × ` : '') + durationText(fold.runtime / fold.tasks);
  const wanted = clamp(widestText(folds.flatMap((fold) => [fold.name, detailOf(fold)])) + 14, 60, 190);
  const runsAcross = width / layers.length - 22 >= Math.min(wanted, width / broadest - 8, 100);
  const size = { x: Math.min(wanted, runsAcross ? width / layers.length - 22 : width / broadest - 8), y: 40 };
  const pitch = runsAcross
    ? { x: Math.min(width / layers.length, size.x + 110), y: 54 }
    : { x: Math.min(width / broadest, size.x + 50), y: 68 };
  // Arcs that skip a layer bend round it.
  const layerOf = folds.map((_, fold) => layers.findIndex((layer) => layer.includes(fold)));
  const bend = arcs.some((arc) => layerOf[arc.to] > layerOf[arc.from] + 1) ? 44 : 0;
  const top = drawLegend(svg, marksPath ? [swatch('holds a task of the critical path', CRITICAL_STYLE)] : [], 2, width);
  const height = runsAcross ? broadest * pitch.y + bend : layers.length * pitch.y;
  /** @type {d3.Pair[]} */
  const centres = [];
  layers.forEach((layer, depth) =>
    layer.forEach((fold, i) => {
      const [along, aside] = [depth - (layers.length - 1) / 2, i - (layer.length - 1) / 2];
      const [column, row] = runsAcross ? [along, aside] : [aside, along];
      centres[fold] = [
        hundredths(width / 2 + column * pitch.x),
        top + (height + (runsAcross ? bend : 0)) / 2 + row * pitch.y,
      ];
    }),
  );

  const arrow = {
    id: 'arrow',
    viewBox: '0 -4 8 8',
    refX: 8,
    markerWidth: 8,
    markerHeight: 8,
    orient: 'auto',
    markerUnits: 'userSpaceOnUse',
  };
  addSvg(addSvg(addSvg(svg, 'defs'), 'marker', arrow), 'path', { d: 'M0 -3.5L8 0L0 3.5z', fill: MUTED });
  for (const arc of arcs) {
    const [[x0, y0], [x1, y1]] = [centres[arc.from], centres[arc.to]];
    const [dx, dy] = runsAcross ? [size.x / 2, 0] : [0, size.y / 2];
    const skipped = layerOf[arc.to] - layerOf[arc.from] - 1;
    const link = runsAcross ? d3.linkHorizontal() : d3.linkVertical();
    let d = link({ source: [x0 + dx, y0 + dy], target: [x1 - dx, y1 - dy] });
    if (skipped > 0 && (runsAcross ? y0 === y1 : x0 === x1)) {
      const swing = Math.min(20 + 9 * skipped, 56);
      d = runsAcross
        ? `M${x0 + dx / 2} ${y0 - 20}C${x0 + dx} ${y0 - 20 - swing} ${x1 - dx} ${y1 - 20 - swing} ${x1 - dx / 2} ${y1 - 20}`
        : `M${x0 + size.x / 2} ${y0}c${swing} 20 ${swing} ${y1 - y0 - 20} 0 ${y1 - y0}`;
    }
    const style = { fill: 'none', stroke: MUTED, 'stroke-opacity': 0.7, 'stroke-width': 1 + Math.log10(arc.edges) / 3 };
    addSvg(svg, 'path', { class: 'arc', d, 'marker-end': 'url(#arrow)', ...style });
  }
  for (const number of layers.flat()) {
    const [fold, [x, y]] = [folds[number], centres[number]];
    const node = addSvg(svg, 'g', { class: 'fold', 'text-anchor': 'middle' });
    const shape = {
      width: size.x,
      height: size.y,
      rx: 5,
      fill: fold.kind === null ? '#dddddd' : kindColour(data, fold.kind),
    };
    // Several tasks look like a stack of cards.
    for (const shift of fold.tasks > 1 ? [6, 3, 0] : [0]) {
      const isMarked = marksPath && fold.isCritical && shift === 0;
      const edge = { stroke: isMarked ? 'black' : 'white', 'stroke-width': isMarked ? 2 : 1 };
      addSvg(node, 'rect', { x: x - size.x / 2 + shift, y: y - size.y / 2 + shift, ...shape, ...edge });
    }
    addText(node, x, y - 8, fitText(fold.name, size.x - 6));
    addText(node, x, y + 9, fitText(detailOf(fold), size.x - 6, 11), { 'font-size': 11 });
    chart.targets.push({ x, y: y - size.y / 2, tip: () => foldTip(folds, arcs, number) });
  }
  return top + height + 4;
}
