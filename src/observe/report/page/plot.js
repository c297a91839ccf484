// Curves and points with intervals, and bars that rank.
'use strict';

/**
 * @typedef {{x: number, y: number, interval?: number | null, tip: () => Tip, isRinged?: boolean, isHollow?: boolean}}
 *   PlotPoint
 */

/**
 * @typedef {object} Series
 * @property {string} name Empty to leave it out of the legend.
 * @property {number} style Its number among the colours, dashes and symbols.
 * @property {PlotPoint[]} points
 * @property {'straight' | 'steps'} [line]
 * @property {'solid' | 'hollow'} [marks]
 * @property {boolean} [isFilled]
 */

/**
 * @typedef {object} Axis
 * @property {string} label
 * @property {number[]} [domain]
 * @property {boolean} [isLog]
 * @property {boolean} [isWhole] It counts things, so its ticks avoid fractions.
 * @property {Ticks} [ticks] By value, in place of round ones.
 */

/**
 * @typedef {object} Plot
 * @property {Axis} x
 * @property {Axis} y
 * @property {Series[]} series
 * @property {{y: number, label: string}[]} [rules]
 * @property {string} [ring] What a ringed point is.
 * @property {string} [hollow] What a hollow one is.
 * @property {number} [height]
 * @property {number} [left] To line up with another chart.
 */

// Okabe and Ito's colours, which readers with any common colour blindness can tell apart. Dashes
// and symbols do the same in grey print.
const LINE_COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#333333'];
const RULE_STYLE = { stroke: INK, 'stroke-dasharray': '5 4' };
const RING_STYLE = { r: 8.5, fill: 'none', stroke: INK, 'stroke-width': 1.8 };
// A logarithmic axis has no zero, so zeros get a row this far below it.
const ZERO_ROOM = 26;
const DASHES = ['none', '7 3', '2 2.5', '10 3 2 3', '4 4'];

/** @param {number} style */
function lineColour(style) {
  return LINE_COLOURS[style % LINE_COLOURS.length];
}

/** @param {number} style */
function lineStyle(style) {
  const dashes = DASHES[style % DASHES.length];
  return { fill: 'none', stroke: lineColour(style), 'stroke-width': 2, 'stroke-dasharray': dashes };
}

/** @param {Element} parent @param {Series} series @param {number} x @param {number} y */
function drawMark(parent, series, x, y, isHollow = series.marks === 'hollow') {
  const shapes = [d3.symbolCircle, d3.symbolSquare, d3.symbolTriangle, d3.symbolDiamond, d3.symbolWye];
  const area = series.points.length > 60 ? 16 : 48;
  addSvg(parent, 'path', {
    d: d3
      .symbol()
      .type(shapes[series.style % shapes.length])
      .size(area)(),
    transform: `translate(${hundredths(x)} ${hundredths(y)})`,
    fill: isHollow ? 'white' : lineColour(series.style),
    stroke: lineColour(series.style),
    'stroke-width': 1.4,
  });
}

/** @param {Series} series @returns {LegendEntry} */
function seriesEntry(series) {
  /** @param {SVGGElement} sample */
  const draw = (sample) => {
    if (series.line) {
      addSvg(sample, 'path', { d: 'M-11 0H11', ...lineStyle(series.style) });
    }
    if (series.marks) {
      drawMark(sample, series, 0, 0);
    }
  };
  return { name: series.name, draw };
}

/** @param {Axis} axis @param {number[]} values @param {number[]} range */
function scaleFor(axis, values, range) {
  const scale = (axis.isLog ? d3.scaleLog() : d3.scaleLinear()).range(range);
  if (axis.domain) {
    return scale.domain(axis.domain);
  }
  const [least, most] = [d3.min(values) || 0, d3.max(values) || 0];
  if (least === most) {
    return scale.domain(least === 0 ? [0, 1] : [least / 2, least * 1.5]);
  }
  return scale.domain([least, most]);
}

/** @param {Axis} axis @param {d3.Scale} scale @param {number} spacing @returns {Ticks} */
function axisTicks(axis, scale, spacing) {
  const [least, most] = scale.domain();
  if (axis.ticks) {
    return axis.ticks.filter(([value]) => value >= least && value <= most).map(([value, text]) => [scale(value), text]);
  }
  if (axis.isWhole && most >= 1) {
    return scale
      .ticks(3)
      .filter(Number.isInteger)
      .map((value) => [scale(value), numberText(value)]);
  }
  if (!axis.isLog) {
    return ticksOf(scale, spacing);
  }
  const leads = most / least > 300 ? /^1e/ : /^[125]e/;
  const values = scale.ticks(20).filter((value) => most / least < 6 || leads.test(value.toExponential(0)));
  return values.map((value) => [scale(value), numberText(value)]);
}

/**
 * @param {Element} parent @param {Series} series @param {d3.Scale} x @param {(value: number) => number} height
 * @param {boolean} isAlone
 */
function drawSeries(parent, series, x, height, isAlone) {
  const { points } = series;
  const colour = lineColour(series.style);
  const curve = series.line === 'steps' ? d3.curveStepAfter : d3.curveLinear;
  /** @param {PlotPoint} point */
  const low = (point) => height(point.y - (point.interval || 0));
  /** @param {PlotPoint} point */
  const high = (point) => height(point.y + (point.interval || 0));
  const group = addSvg(parent, 'g', { class: 'series' });
  const uncertain = points.filter((point) => point.interval);
  if (series.isFilled || (isAlone && series.line === 'straight' && uncertain.length > 0)) {
    /** @type {d3.Area<PlotPoint>} */
    const area = d3.area();
    area.curve(curve).x((point) => hundredths(x(point.x)));
    area.y0(series.isFilled ? () => height(0) : low).y1(high);
    addSvg(group, 'path', { d: area(points) || '', fill: colour, 'fill-opacity': 0.14 });
  }
  if (series.line) {
    const d = d3.line().curve(curve)(points.map((point) => [hundredths(x(point.x)), height(point.y)]));
    addSvg(group, 'path', { d: d || '', 'stroke-linejoin': 'round', ...lineStyle(series.style) });
  }
  if (series.marks) {
    const whiskers = uncertain.map(
      (point) => `M${hundredths(x(point.x)) - 3} ${low(point)}h6m-3 0V${high(point)}m-3 0h6`,
    );
    addSvg(group, 'path', { class: 'intervals', d: whiskers.join(''), fill: 'none', stroke: colour });
    points.forEach((point) => drawMark(group, series, x(point.x), height(point.y), point.isHollow || undefined));
  }
}

/**
 * Returns its height.
 * @param {Chart} chart @param {number} width @param {Plot} plot
 */
function drawPlot(chart, width, plot) {
  const { svg } = chart;
  const points = plot.series.flatMap((series) => series.points);
  const rules = plot.rules || [];
  const all = [...points.flatMap((point) => [point.y, point.y + (point.interval || 0)]), ...rules.map(({ y }) => y)];
  const heights = plot.y.isLog ? all.filter((value) => value > 0) : [...all, 0];
  const zeroRoom = heights.length < all.length ? ZERO_ROOM : 0;
  const height = plot.height || clamp(width * 0.45, 200, 340);
  const y = scaleFor(plot.y, heights, [height, 0]);
  if (!plot.y.domain) {
    y.nice(Math.floor(height / 42));
  }
  const left = plot.left || 34 + widestText(axisTicks(plot.y, y, 42).map(([, text]) => text));
  const entries = plot.series.filter((series) => series.name).map(seriesEntry);
  for (const { label } of rules) {
    entries.push({ name: label, draw: (sample) => addSvg(sample, 'path', { d: 'M-11 0H11', ...RULE_STYLE }) });
  }
  if (plot.ring && points.some((point) => point.isRinged)) {
    entries.push({ name: plot.ring, draw: (sample) => addSvg(sample, 'circle', RING_STYLE) });
  }
  if (plot.hollow && points.some((point) => point.isHollow)) {
    entries.push(seriesEntry({ name: plot.hollow, style: 0, marks: 'hollow', points: [] }));
  }
  const top = 10 + drawLegend(svg, entries, left, width);
  const box = { left, right: width - 18, top, bottom: top + height };
  y.range([box.bottom - zeroRoom, box.top]);
  /** @param {number} value */
  const level = (value) => hundredths(value <= 0 && zeroRoom ? box.bottom : y(Math.max(value, y.domain()[0])));
  const inset = plot.x.domain ? 0 : 16;
  const x = scaleFor(
    plot.x,
    points.map((point) => point.x),
    [box.left + inset, box.right - inset],
  );

  for (const [position, text] of axisTicks(plot.y, y, 42)) {
    addSvg(svg, 'path', { d: `M${box.left} ${hundredths(position)}H${box.right}`, stroke: GRID });
    addText(svg, box.left - 7, position, text, { 'text-anchor': 'end', fill: MUTED });
  }
  if (zeroRoom) {
    addText(svg, box.left - 7, box.bottom, '0', { class: 'zero', 'text-anchor': 'end', fill: MUTED });
    addSvg(svg, 'path', { d: `M${box.left - 5} ${box.bottom - zeroRoom / 2}l10 -4m-10 8l10 -4`, stroke: MUTED });
  }
  drawBottomAxis(svg, box, axisTicks(plot.x, x, 90), plot.x.label);
  drawSideLabel(svg, box, plot.y.label);
  for (const rule of rules) {
    const d = `M${box.left} ${level(rule.y)}H${box.right}`;
    addSvg(svg, 'path', { class: 'rule', d, ...RULE_STYLE });
  }
  plot.series.forEach((series) => drawSeries(svg, series, x, level, plot.series.length === 1));
  for (const point of points) {
    chart.targets.push({ x: x(point.x), y: level(point.y), tip: point.tip });
    if (point.isRinged) {
      addSvg(svg, 'circle', { class: 'ring', cx: x(point.x), cy: level(point.y), ...RING_STYLE });
    }
  }
  return box.bottom + 46;
}

/**
 * @typedef {object} RankingRow
 * @property {string} name
 * @property {number} style
 * @property {Estimate} estimate
 * @property {number[]} runs
 * @property {Tip} tip
 */

/**
 * A bar for each row, with its interval and its single runs. Returns the height.
 * @param {Chart} chart @param {number} width @param {string} figure @param {RankingRow[]} rows
 * @param {number} bound Zero for none.
 */
function drawRanking(chart, width, figure, rows, bound) {
  const { svg } = chart;
  /** @param {RankingRow} row */
  const reach = (row) => Math.max(row.estimate[0] + (row.estimate[1] || 0), d3.max(row.runs) || 0);
  const most = figure === 'busy' ? 1 : d3.max(rows, reach) || 1;
  const unit = unitOf(figure, most);
  /** @param {RankingRow} row */
  const noteOf = (row) => figureText(figure, [row.estimate[0], null], unit);
  const pitch = rows.length > 6 ? 25 : 32;
  const left = 10 + Math.min(widestText(rows.map((row) => row.name)), width * 0.3);
  const right = width - 12 - Math.min(widestText(rows.map(noteOf)), width * 0.35);
  const top = bound ? 22 : 4;
  const box = { left, right, top, bottom: top + pitch * rows.length };
  const scale = d3
    .scaleLinear()
    .domain([0, most / unit.size])
    .range([left, right]);
  /** @param {number} value */
  const x = (value) => hundredths(scale(Math.max(value, 0) / unit.size));
  drawUprightGrid(svg, box, ticksOf(scale, 90));
  rows.forEach((row, i) => {
    const y = top + pitch * (i + 0.5);
    const [mean, interval] = row.estimate;
    addText(svg, left - 8, y, fitText(row.name, left - 10), { 'text-anchor': 'end' });
    const d = rectPath(left, y - pitch * 0.34, x(mean) - left, pitch * 0.68);
    addSvg(svg, 'path', { d, fill: lineColour(row.style), 'fill-opacity': 0.6 });
    if (interval) {
      row.runs.slice(0, 100).forEach((run) => addSvg(svg, 'circle', { cx: x(run), cy: y, r: 2, opacity: 0.4 }));
      const whisker = `M${x(mean - interval)} ${y - 5}v10m0 -5H${x(mean + interval)}m0 -5v10`;
      addSvg(svg, 'path', { class: 'intervals', d: whisker, fill: 'none', stroke: INK, 'stroke-width': 1.5 });
    }
    addText(svg, x(reach(row)) + 8, y, noteOf(row));
    chart.targets.push({ x: x(mean), y, tip: () => row.tip });
  });
  if (bound) {
    addSvg(svg, 'path', { d: `M${x(bound)} ${top - 4}V${box.bottom}`, ...RULE_STYLE });
    addText(svg, x(bound), 9, 'lower bound', { 'text-anchor': 'middle', fill: MUTED });
  }
  drawBottomAxis(svg, box, ticksOf(scale, 90), withUnit(labelOf(figure), unit));
  return box.bottom + 46;
}
