// The map of a sweep: who wins where, and by how much.
'use strict';

const MAP_GAP = 3;
const MAP_LINE = 16;
const MAP_SMALL_FONT = 12;
const MAP_WIDEST_CELL = 260;

// The first three darken, so that they stay apart in grey. Each cell also names its winner.
const RIVAL_FILLS = ['#fbe6b5', '#8fc7ea', '#0b4f7d', '#d55e00', '#7fd1b9', '#8a3f6b', '#d9d9d9', '#333333'];
const DARK_FILLS = ['#0b4f7d', '#d55e00', '#8a3f6b', '#333333'];
const TIE_STYLE = { fill: 'white', stroke: MUTED, 'stroke-dasharray': '3 3' };
const TIE_WITHOUT_FIRST_STYLE = { ...TIE_STYLE, fill: '#dcebf6' };
const FRONTIER_STYLE = { fill: 'none', stroke: '#d55e00', 'stroke-width': 4, 'stroke-linecap': 'square' };

/** @param {number} rival */
function rivalFill(rival) {
  return RIVAL_FILLS[rival % RIVAL_FILLS.length];
}

/**
 * How far a point is behind the best: "+4.2%", or from twice as much on, "26 times".
 * @param {Standing} standing
 */
function gapText({ behind }) {
  if (!behind) {
    return 'above 0';
  }
  return behind[0] < 100 ? `+${numberText(behind[0], 2)}%` : `${numberText(1 + behind[0] / 100, 2)} times`;
}

/** @param {string} name */
function variableLabel(name) {
  return capitalized(name.replace(/_/g, ' '));
}

/**
 * The entry of the first rival, such as flat, if it is beaten.
 * @param {MapCell} cell
 */
function lossOfFirst(cell) {
  return cell.entries.find((entry) => entry.rival === 0 && entry.isBeaten);
}

class WinnerMap {
  /** @param {StudyBody} body @param {MapData} map */
  constructor(body, map) {
    this.body = body;
    this.map = map;
    const [across, upwards] = map.axes.map((axis) =>
      distinct(map.cells.map((cell) => body.points[cell.place].values[axis])),
    );
    this.columns = across;
    this.rows = upwards || [''];
    /** The variables of which each rival gets its best values. */
    this.free = d3
      .range(body.variables.length)
      .filter((each) => !map.axes.includes(each) && (map.isByLevels || each !== map.contested))
      .filter((each) => valuesOf(body, each).length > 1);
  }

  /** @param {number} point @param {number[]} variables */
  valuesText(point, variables) {
    return variables.map((each) => `${this.body.variables[each]}=${this.body.points[point].values[each]}`).join(', ');
  }

  /** @param {MapEntry} entry */
  nameOf(entry) {
    return this.map.rivals[entry.rival];
  }

  answer() {
    const { cells, rivals, figure } = this.map;
    const losses = cells.flatMap((cell) => lossOfFirst(cell) || []);
    const gaps = losses.map(({ behind }) => (behind ? behind[0] : Infinity));
    const widest = losses[gaps.indexOf(Math.max(...gaps))];
    const gap = widest && widest.behind ? `, by up to ${gapText(widest).replace('+', '')}` : '';
    const winners = cells.filter((cell) => cell.hasWinner).map((cell) => cell.entries[0].rival);
    const tally = rivals.flatMap((name, rival) =>
      winners.includes(rival) ? `${numberText(winners.filter((each) => each === rival).length)} for ${name}` : [],
    );
    return (
      `In ${numberText(losses.length)} of ${counted(cells.length, 'case')}, ${rivals[0]} is beaten on ` +
      `${nounOf(figure)}${gap}. ` +
      (tally.length > 0 ? `Clear wins: ${listed(tally)}` : 'No case has a clear winner')
    );
  }

  /** @param {MapCell} cell */
  verdict({ entries, hasWinner }) {
    const leaders = entries.filter((entry) => !entry.isBeaten).sort((a, b) => a.rival - b.rival);
    const names = leaders.map((entry) => this.nameOf(entry));
    if (entries.length < 2) {
      return entries.length === 0 ? 'no result' : `only ${names[0]}`;
    }
    if (hasWinner) {
      return names[0];
    }
    return leaders.length === this.map.rivals.length && leaders.length > 2
      ? 'all tie'
      : `tie: ${names.join(', ').replace(/ levels,(?= \d)/g, ',').replace(/, ([^,]*)$/, ' or $1')}`;
  }

  /**
   * The values at which the leaders are best.
   * @param {MapCell} cell
   */
  setting({ entries }) {
    const leaders = entries.filter((entry) => !entry.isBeaten).sort((a, b) => a.rival - b.rival);
    if (!this.map.isByLevels) {
      return leaders.length === 1 ? this.valuesText(leaders[0].point, this.free) : '';
    }
    // Where flat does as well, the fan-out is of no interest.
    if (leaders.length === 0 || leaders.some((entry) => this.nameOf(entry) === 'flat')) {
      return '';
    }
    const trees = leaders.map((entry) => this.body.points[entry.point].values[this.map.contested]);
    return `${trees.join(' or ').replace(/x/gi, '×')} submasters`;
  }

  /** @param {MapEntry} entry */
  lead(entry) {
    if (this.map.figure !== 'makespan' || !entry.behind) {
      return `${this.nameOf(entry)}: ${gapText(entry)}`;
    }
    const percent = entry.behind[0];
    return percent < 100
      ? `${numberText(percent, 2)}% faster than ${this.nameOf(entry)}`
      : `${numberText(1 + percent / 100, 2)}× as fast as ${this.nameOf(entry)}`;
  }

  /**
   * What stands below the verdict.
   * @param {MapCell} cell
   */
  details(cell) {
    const beaten = cell.entries.filter((entry) => entry.isBeaten).sort((a, b) => a.rival - b.rival);
    const lines = [this.setting(cell), ...beaten.map((entry) => this.lead(entry))];
    return [...lines, cell.leftOut > 0 ? `${counted(cell.leftOut, 'point')} left out` : ''].filter(Boolean);
  }

  /** @param {MapCell} cell @returns {Tip} */
  tip(cell) {
    const rows = cell.entries.map((entry, place) => {
      const behind = place === 0 ? '' : `, ${changeText(entry.behind)}${entry.isBeaten ? '' : ', tied'}`;
      const setting = this.valuesText(entry.point, this.free);
      return [this.nameOf(entry), figureText(this.map.figure, entry.value) + behind + (setting && ` (${setting})`)];
    });
    return { title: this.valuesText(cell.place, this.map.axes), rows };
  }

  /** @param {Element} parent @param {MapCell} cell @param {Box} box */
  drawCell(parent, cell, { left, right, top, bottom }) {
    const group = addSvg(parent, 'g', { class: 'cell', 'text-anchor': 'middle' });
    const fill = cell.hasWinner ? rivalFill(cell.entries[0].rival) : '';
    const tieStyle = lossOfFirst(cell) ? TIE_WITHOUT_FIRST_STYLE : TIE_STYLE;
    const [width, height] = [right - left - 2 * MAP_GAP, bottom - top - 2 * MAP_GAP];
    const d = rectPath(left + MAP_GAP, top + MAP_GAP, width, height);
    addSvg(group, 'path', { d, ...(fill ? { fill } : tieStyle) });
    const ink = DARK_FILLS.includes(fill) ? 'white' : INK;
    const details = this.details(cell);
    const [x, y] = [(left + right) / 2, (top + bottom - details.length * MAP_LINE) / 2 - 2];
    /** @type {Attributes} */
    const weight = cell.hasWinner ? { 'font-weight': 'bold', 'font-size': 15 } : { 'font-style': 'italic' };
    const verdict = fitText(this.verdict(cell), width - 8, cell.hasWinner ? 16 : FONT_SIZE);
    addText(group, x, y, verdict, { fill: ink, ...weight });
    details.forEach((line, i) =>
      addText(group, x, y + 2 + (i + 1) * MAP_LINE, fitText(line, width - 4, MAP_SMALL_FONT), {
        fill: ink,
        'font-size': MAP_SMALL_FONT,
      }),
    );
  }

  /** The rivals, and then the other marks. */
  legends() {
    const { rivals, isByLevels } = this.map;
    /** @type {Record<string, string | undefined>} */
    const meanings = {
      flat: 'one master for all slaves',
      '2 levels': 'a master over submasters',
      '3 levels': 'two tiers of submasters',
    };
    const entries = rivals.map((name, rival) =>
      swatch(isByLevels && meanings[name] ? `${name}: ${meanings[name]}` : name, { fill: rivalFill(rival) }),
    );
    /** @type {LegendEntry} */
    const frontier = {
      name: `where ${rivals[0]} starts to lose`,
      draw: (sample) => addSvg(sample, 'path', { d: 'M-7 0h14', ...FRONTIER_STYLE }),
    };
    const hasLoserAndTie = this.map.cells.some((cell) => !cell.hasWinner && lossOfFirst(cell));
    const others = [
      swatch('tie', TIE_STYLE),
      ...(hasLoserAndTie ? [swatch(`tie, with ${rivals[0]} behind`, TIE_WITHOUT_FIRST_STYLE)] : []),
      ...(new Set(this.map.cells.map((cell) => !lossOfFirst(cell))).size > 1 ? [frontier] : []),
    ];
    return [entries, others];
  }

  /** The least width at which the cells' words fit. */
  leastWidth() {
    const widths = this.map.cells.flatMap((cell) => [
      textWidth(this.verdict(cell), 16),
      ...this.details(cell).map((line) => textWidth(line, MAP_SMALL_FONT)),
    ]);
    return widestText(this.rows) + 32 + this.columns.length * Math.min((d3.max(widths) || 0) + 16, MAP_WIDEST_CELL);
  }

  /** @param {Chart} chart @param {number} width */
  draw(chart, width) {
    const { columns, rows, map } = this;
    const names = map.axes.map((axis) => variableLabel(this.body.variables[axis]));
    const left = names.length > 1 ? Math.min(widestText(rows), 160) + 32 : 0;
    let top = 0;
    for (const entries of this.legends()) {
      top += drawLegend(addSvg(chart.svg, 'g', { transform: `translate(0 ${top})` }), entries, left + 2, width);
    }
    const cellWidth = Math.min((width - left) / columns.length, MAP_WIDEST_CELL);
    const cellHeight = 42 + MAP_LINE * (d3.max(map.cells, (cell) => this.details(cell).length) || 0);
    const box = { left, right: left + cellWidth * columns.length, top, bottom: top + cellHeight * rows.length };
    let frontier = '';
    map.cells.forEach((cell, i) => {
      const x = left + (i % columns.length) * cellWidth;
      const y = box.bottom - Math.floor(i / columns.length) * cellHeight;
      this.drawCell(chart.svg, cell, { left: x, right: x + cellWidth, top: y - cellHeight, bottom: y });
      chart.targets.push({ x: x + cellWidth / 2, y: y - cellHeight / 2, tip: () => this.tip(cell) });
      /** @param {number} other */
      const differs = (other) => other >= 0 && !lossOfFirst(map.cells[other]) !== !lossOfFirst(cell);
      const corner = `M${hundredths(x)} ${y}`;
      frontier += i % columns.length > 0 && differs(i - 1) ? `${corner}v${-cellHeight}` : '';
      frontier += differs(i - columns.length) ? `${corner}h${hundredths(cellWidth)}` : '';
    });
    addSvg(chart.svg, 'path', { class: 'frontier', d: frontier, ...FRONTIER_STYLE });
    /** @type {Ticks} */
    const ticks = columns.map((value, i) => [left + (i + 0.5) * cellWidth, fitText(value, cellWidth - 8)]);
    drawBottomAxis(chart.svg, box, ticks, names[0]);
    if (names.length > 1) {
      rows.forEach((value, i) =>
        addText(chart.svg, left - 6, box.bottom - (i + 0.5) * cellHeight, fitText(value, 160), {
          fill: MUTED,
          'text-anchor': 'end',
        }),
      );
      drawSideLabel(chart.svg, box, names[1]);
    }
    return box.bottom + 46;
  }

  /** @param {Element} parent */
  addTable(parent) {
    const { body, map } = this;
    const rows = map.cells.flatMap((cell) =>
      cell.entries.map((entry, place) => [
        ...map.axes.map((axis) => body.points[cell.place].values[axis]),
        this.nameOf(entry),
        this.valuesText(entry.point, this.free),
        entry.close.map((point) => this.valuesText(point, this.free)).join('; '),
        figureText(map.figure, entry.value),
        place === 0 ? 'best' : changeText(entry.behind) + (entry.isBeaten ? '' : ', tied'),
      ]),
    );
    const axes = map.axes.map((axis) => body.variables[axis]);
    const headings = [...axes, 'Rival', 'At its best', 'Also tied with the best', labelOf(map.figure), 'Behind'];
    addVerdictTable(addDetails(parent, 'The figures of each case'), headings, rows, axes.length + 3);
  }

  /** @param {Element} main */
  addTo(main) {
    const { figure, tiePercent, isByLevels } = this.map;
    const free = this.free.map((each) => this.body.variables[each]);
    const notes = [
      free.length > 0 ? `In each case, every rival has its best ${listed(free)} of those tried.` : '',
      `A lead of up to ${tiePercent}%, or one that chance could explain, is a tie. Gaps are from the best mean.`,
      isByLevels ? '4×8 submasters are four over eight each.' : '',
    ];
    const section = addSection(main, 'Map', notes.filter(Boolean).join(' '));
    const title = figure === 'makespan' ? 'Which finishes the work first' : `Which has the least ${nounOf(figure)}`;
    const chart = new Chart(addHtml(section, 'div', { class: 'scrolls map' }), title, (own, width) =>
      this.draw(own, width),
    );
    // A narrow window scrolls, and a saved map keeps its words whole.
    chart.element.style.minWidth = `${Math.ceil(this.leastWidth())}px`;
    chart.paperWidth = Math.max(chart.paperWidth, this.leastWidth());
    chart.render();
    this.addTable(section);
  }
}
