// The backups of a schedule, each beside the attempt that it raced.
'use strict';

const MOST_BACKUP_ROWS = 200;

/** @param {Element} parent @param {GanttControls} controls @param {Schedule} schedule @param {string} prefix */
function addRaces(parent, controls, schedule, prefix) {
  const { bars, data } = schedule;
  const backups = schedule.troubled.filter((bar) => bars.isBackup[bar]);
  backups.sort((a, b) => schedule.start[a] - schedule.start[b]);
  const details = addDetails(
    parent,
    `${prefix}${counted(data.backups, 'backup')}, of which ${numberText(data.backupsWon)} won`,
  );
  details.open = prefix === '' && backups.length <= 12;
  addButton(details, 'Mark them in the chart', () => controls.showRaces(schedule, backups));
  const shown = backups.slice(0, MOST_BACKUP_ROWS);
  if (shown.length < data.backups) {
    addHtml(details, 'p', { class: 'note' }, `These are ${shown.length} of them. --trace writes every one.`);
  }
  const unit = unitOf('makespan');
  const timeCell = instantFormat(data.end, unit);
  /** @param {number | undefined} bar */
  const cell = (bar) =>
    bar === undefined
      ? '–'
      : `${schedule.hostText(bar)}, ${timeCell(schedule.start[bar])} to ` +
        `${timeCell(schedule.end[bar])}\u00a0${unit.name}`;
  const rows = addTable(
    details,
    ['Task', 'Slow attempt', 'Backup', 'Result'],
    shown.map((bar) => ['', cell(schedule.rivals.get(bar)), cell(bar), `backup ${schedule.raceText(bar)}`]),
    4,
  );
  rows.forEach((row, i) => {
    const name = bars.name[shown[i]];
    addButton(row.cells[0], name, () => controls.showRaces(schedule, [shown[i]]), `Show ${name} in the chart`);
  });
}

/** @param {Element} main @param {GanttControls} controls */
function addBackups(main, controls) {
  const { all } = controls.gantt;
  const some = all.filter(({ data }) => data.backups > 0);
  if (some.length > 0) {
    const note =
      'A backup is a second attempt of a task that seems slow. The first of the two to finish wins, and the other ' +
      'is killed. Choose a task to see both in the chart.';
    const section = addSection(main, 'Backups', note);
    section.id = 'backups';
    some.forEach((schedule) => addRaces(section, controls, schedule, all.length > 1 ? `${schedule.name}: ` : ''));
  }
}
