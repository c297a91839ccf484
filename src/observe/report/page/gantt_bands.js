// A panel with too many tasks to tell apart shows how busy each band of cores is.
'use strict';

/**
 * Busy cores stand on its floor, by kind. Those down or slowed hang from its top.
 * @param {GanttPanel} panel @param {Element} parent @param {Lanes['bands'][0]} row
 */
function drawBand(panel, parent, row) {
  const { data } = panel.schedule;
  const band = data.bands[row.number];
  const spans = panel.spans();
  if (spans.length === 0 || !panel.boxOf(spans[0].from, spans[0].to, row.top, row.size)) {
    return;
  }
  const edges = [...spans.map((span) => span.from), spans[spans.length - 1].to];
  /** @param {number} cores */
  const level = (cores) => hundredths(clamp(panel.y(row.top + row.size - cores), panel.box.top, panel.box.bottom));
  /** @param {number[]} lows @param {number[]} highs @param {Attributes} style */
  const fill = (lows, highs, style) => {
    /** @type {d3.Area<number>} */
    const area = d3.area();
    area.curve(d3.curveStepAfter).x((i) => hundredths(panel.x(edges[i])));
    area.y0((i) => level(lows[Math.min(i, spans.length - 1)]));
    area.y1((i) => level(highs[Math.min(i, spans.length - 1)]));
    addSvg(parent, 'path', { d: area(d3.range(edges.length)) || '', ...style });
  };
  let floor = spans.map(() => 0);
  band.busy.forEach((series, kind) => {
    if (series.length > 0) {
      const roof = spans.map((span, i) => floor[i] + span.mean(series));
      fill(floor, roof, { fill: panel.gantt.colours[kind] });
      floor = roof;
    }
  });
  const own = data.slowdowns.filter(([first]) => first >= band.first && first < band.first + band.cores);
  let ceiling = spans.map(() => row.size);
  for (const style of [DOWN_STYLE, SLOWED_STYLE]) {
    const slowdowns = own.filter((slowdown) => (slowdown[4] === 0) === (style === DOWN_STYLE));
    if (slowdowns.length > 0) {
      const lower = [...ceiling];
      for (const [first, cores, start, end] of slowdowns) {
        const lanes = panel.lanes.rank(first + cores) - panel.lanes.rank(first);
        for (let i = Math.max(0, d3.bisectRight(edges, start) - 1); i < spans.length && edges[i] < end; ++i) {
          const overlap = Math.min(end, edges[i + 1]) - Math.max(start, edges[i]);
          lower[i] -= overlap > 0 ? (lanes * overlap) / (edges[i + 1] - edges[i]) : 0;
        }
      }
      fill(lower, ceiling, style);
      ceiling = lower;
    }
  }
}

/** @param {GanttPanel} panel @param {number} time @param {number} lane */
function probeBand(panel, time, lane) {
  const { data } = panel.schedule;
  const row = panel.lanes.bands.find((band) => lane >= band.top && lane <= band.top + band.size);
  const span = panel.spans().find((each) => time >= each.from && time <= each.to);
  const box = row && span && panel.boxOf(span.from, span.to, row.top, row.size);
  if (!row || !span || !box) {
    return null;
  }
  const band = data.bands[row.number];
  const busy = band.busy.map(span.mean);
  const rows = [
    ['Time', stretchText(span.from, span.to, panel.gantt.timeAxis().unit)],
    ['Busy', `${percentText(d3.sum(busy) / band.cores)} of ${counted(band.cores, 'core')}`],
    ...busy.flatMap((cores, kind) => (cores > 0 ? [[data.kinds[kind], counted(cores, 'core')]] : [])),
  ];
  return { tip: { title: band.name, rows }, outline: GanttPanel.shape(box) };
}
