// The options of a purchase, on one sheet. Its sentences and cells are the program's own.
'use strict';

/**
 * Each cell names its column, for a screen that is too narrow for a row.
 * @param {Element} parent @param {OptionsBody} body
 */
function addOptionsTable(parent, body) {
  const { groups, headings } = body;
  const rows = addTable(parent, headings, body.rows.map((row) => row.cells), 2);
  const head = /** @type {HTMLElement} */ (parent.querySelector('thead'));
  const above = head.insertBefore(document.createElement('tr'), head.firstChild);
  groups.forEach((group, i) => {
    if (i === 0 || group !== groups[i - 1]) {
      const colspan = groups.slice(i).filter((other) => other === group).length;
      addHtml(above, 'th', { colspan, class: group ? 'group' : 'blank' }, group);
    }
  });
  rows.forEach((row, number) => {
    row.classList.toggle('answer', body.rows[number].is_recommended);
    Array.from(row.cells).forEach((cell, i) => {
      cell.dataset.column = groups[i] ? `${groups[i]}: ${headings[i].toLowerCase()}` : headings[i];
    });
  });
}

/**
 * Where the axis ends. A few months far beyond the goal would squeeze those that decide.
 * @param {OptionsBody} body
 */
function optionsReach(body) {
  const most = d3.max(body.rows.flatMap((row) => row.months.flat()), (value) => value || 0) || 0;
  const least = d3.min(body.rows, (row) => d3.max(row.months.flat(), (value) => value || 0) || 0) || 0;
  const limit = body.chart.limit;
  return (limit ? Math.min(Math.max(most, limit), Math.max(3 * limit, 1.5 * least)) : most) || 1;
}

/** @param {Element} parent @param {number} load @param {number} x @param {number} y @param {boolean} isBeyond */
function drawMonth(parent, load, x, y, isBeyond) {
  const colour = lineColour(load);
  const style = { class: 'month', stroke: colour, fill: colour, 'fill-opacity': load === 0 ? 0 : 0.55 };
  if (isBeyond) {
    addSvg(parent, 'path', { d: `M${hundredths(x)} ${hundredths(y - 4)}l7 4l-7 4z`, ...style });
  } else {
    addSvg(parent, 'circle', { cx: x, cy: y, r: 3.2, ...style });
  }
}

/**
 * A line of dots for each option and load: one for each like month. Returns the height.
 * @param {Chart} chart @param {number} width @param {OptionsBody} body
 */
function drawOptions(chart, width, body) {
  const { svg } = chart;
  const { label, unit, limit, loads } = body.chart;
  const scale = d3.scaleLinear().domain([0, optionsReach(body)]).nice();
  const reach = scale.domain()[1];
  /** @type {LegendEntry[]} */
  const entries = loads.map((name, load) => ({ name, draw: (sample) => drawMonth(sample, load, 0, 0, false) }));
  if (limit !== null) {
    entries.push({ name: 'the goal', draw: (sample) => addSvg(sample, 'path', { d: 'M-11 0H11', ...RULE_STYLE }) });
  }
  if (body.rows.some((row) => row.months.flat().some((value) => (value || 0) > reach))) {
    entries.push({ name: 'off the scale', draw: (sample) => drawMonth(sample, loads.length - 1, -3, 0, true) });
  }
  const names = body.rows.map((row) => row.cells[0]);
  const areNamesAbove = width < 520;
  const left = areNamesAbove ? 8 : 16 + Math.min(1.08 * widestText(names), width * 0.4);
  const above = areNamesAbove ? 16 : 0;
  const pitch = above + 12 + 9 * loads.length;
  const top = drawLegend(svg, entries, left, width);
  const box = { left, right: width - 18, top, bottom: top + pitch * names.length };
  scale.range([box.left, box.right]);
  drawUprightGrid(svg, box, ticksOf(scale, 70));
  body.rows.forEach((row, i) => {
    const y = top + pitch * i;
    const font = { 'font-weight': row.is_recommended ? 'bold' : 'normal' };
    if (row.is_recommended) {
      addSvg(svg, 'path', { d: rectPath(0, y, box.right, pitch), fill: '#0050c8', 'fill-opacity': 0.09 });
    }
    addSvg(svg, 'path', { d: `M0 ${y}H${box.right}`, stroke: GRID });
    const room = (areNamesAbove ? width - 26 : left - 14) / 1.08;
    addText(svg, areNamesAbove ? left : 4, y + (areNamesAbove ? 11 : pitch / 2), fitText(names[i], room), font);
    row.months.forEach((values, load) => {
      values.forEach((value, month) => {
        if (value === null) {
          return;
        }
        const at = { x: scale(Math.min(value, reach)), y: y + above + 10.5 + 9 * load };
        const rows = [[`${loads[load]}, draw ${month + 1}`, `${numberText(value)} ${unit}`]];
        drawMonth(svg, load, at.x, at.y, value > reach);
        chart.targets.push({ ...at, tip: () => ({ title: names[i], rows }) });
      });
    });
  });
  if (limit !== null) {
    addSvg(svg, 'path', { class: 'rule', d: `M${hundredths(scale(limit))} ${top}V${box.bottom}`, ...RULE_STYLE });
  }
  drawBottomAxis(svg, box, ticksOf(scale, 70), unit ? `${label} (${unit})` : label);
  return box.bottom + 46;
}

/** @param {Element} parent @param {string[]} texts @param {string} style */
function addSentences(parent, texts, style) {
  const list = addHtml(parent, 'ul', { class: style });
  texts.forEach((text) => addHtml(list, 'li', {}, text));
}

/** @param {Element} main @param {Chart} chart */
function printOnOneSheet(main, chart) {
  // In pixels, what A4 and Letter both leave within the margins.
  const [width, height] = [686, 950];
  window.addEventListener('beforeprint', () => {
    document.documentElement.classList.add('sheet');
    main.setAttribute('style', `width: ${width}px`);
    chart.render(width + 120);
    const zoom = Math.min(1, height / main.getBoundingClientRect().height);
    main.setAttribute('style', `width: ${width}px; zoom: ${zoom}`);
  });
  window.addEventListener('afterprint', () => {
    document.documentElement.classList.remove('sheet');
    main.removeAttribute('style');
    chart.render();
  });
}

/** @param {Element} main @param {OptionsBody} body @param {AddHeader} addHeader */
function addOptionsPage(main, body, addHeader) {
  main.classList.add('options');
  addHeader(body.recommendation, body.subject);
  addSentences(main, body.findings, 'findings');
  const table = addHtml(main, 'section');
  addOptionsTable(table, body);
  addHtml(table, 'p', { class: 'note' }, body.table_note);
  const chart = new Chart(addHtml(main, 'section'), body.chart.title, (own, width) => drawOptions(own, width, body));
  chart.render();
  printOnOneSheet(main, chart);
  const assumptions = addSection(main, 'Assumptions');
  addSentences(assumptions, body.assumptions, 'assumptions');
  // They are for the operator, and would come between a director and the answer.
  const warnings = main.querySelector('details.warnings');
  if (warnings instanceof HTMLDetailsElement) {
    warnings.open = false;
    assumptions.append(warnings);
  }
}
