// What the master and the submasters did, and what a mode's overhead is made of.
'use strict';

const MOST_AGENT_ROWS = 12;

/**
 * The master, and then the submasters. Of many, only the busiest.
 * @param {AgentLoad[]} agents
 */
function shownAgents([master, ...submasters]) {
  if (submasters.length >= MOST_AGENT_ROWS) {
    submasters.sort((a, b) => b.busy - a.busy);
  }
  return [master, ...submasters].slice(0, MOST_AGENT_ROWS);
}

/** @param {Element} parent @param {Variant} variant @param {number} style @param {string} title */
function addAgentLoads(parent, { agents }, style, title) {
  const shown = shownAgents(agents);
  const unit = timeUnit(d3.max(agents, (agent) => agent.deciding + agent.receiving + agent.sending) || 0);
  /** @param {number} seconds */
  const timeText = (seconds) => figureText('', [seconds, null], unit);
  /** @type {[string, (agent: AgentLoad) => number, (value: number) => string][]} */
  const all = [
    ['Deciding', (agent) => agent.deciding, timeText],
    ['Messages', (agent) => agent.receiving + agent.sending, timeText],
    ['Collecting', (agent) => agent.collecting, timeText],
    ['Dispatching', (agent) => agent.dispatching, timeText],
    ['Down', (agent) => agent.down_time, timeText],
    ['Mean inbox', (agent) => agent.mean_inbox, (value) => d3.format(',.2f')(value)],
    ['Longest inbox', (agent) => agent.longest_inbox, (value) => d3.format(',')(value)],
    ['Memory', (agent) => agent.peak_bytes, (value) => figureText('agent_peak_bytes', [value, null])],
  ];
  const columns = all.filter(([, read]) => agents.some((agent) => read(agent) > 0));
  const rows = shown.map((agent) => ({
    name: agent.name,
    style,
    estimate: /** @type {Estimate} */ ([agent.busy, null]),
    runs: [],
    tip: { title: agent.name, rows: columns.map(([label, read, text]) => [label, text(read(agent))]) },
  }));
  new Chart(parent, title, (chart, width) => drawRanking(chart, width, 'busy', rows, 0)).render();
  addTable(
    parent,
    ['Agent', 'Busy', ...columns.map(([label]) => label)],
    rows.map((row) => [row.name, percentText(row.estimate[0]), ...row.tip.rows.map(([, text]) => text)]),
  );
  if (agents.length > shown.length) {
    const rest = counted(agents.length - shown.length, 'submaster');
    addHtml(parent, 'p', { class: 'note' }, `Not shown: ${rest}, no busier.`);
  }
}

/** @param {Element} main @param {RunsBody} body @param {boolean} compares */
function addAgents(main, { scenario, variants }, compares) {
  if (variants.every((variant) => variant.agents.length === 0)) {
    return;
  }
  const which = compares && Number(scenario.replications) > 1 ? ' These are of the first replication.' : '';
  const note = `An agent does one thing at a time. Messages wait in its inbox while it is busy.${which}`;
  const section = addSection(main, 'Agents', note);
  variants.forEach((variant, style) =>
    addAgentLoads(section, variant, style, compares ? `Busy time in ${variant.name}` : 'Busy time'),
  );
}

/** @param {Element} main @param {RunsBody} body */
function addOverheadSplit(main, { scenario, variants }) {
  const rows = variants.flatMap(({ name, split }) => (split ? [[name, ...split.map(changeText)]] : []));
  if (rows.length > 0) {
    const note =
      `The parts add up to the change in ${nounOf(tellingFigure(scenario))} over flat. Knowledge is the loss from ` +
      'seeing only summaries, placement that from the submasters’ rule, and control what agents’ costs add or save.';
    const section = addSection(main, 'What the overhead is made of', note);
    addTable(section, ['Mode', 'Knowledge', 'Placement', 'Control'], rows);
  }
}
