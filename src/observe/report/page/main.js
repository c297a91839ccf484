// Builds the page from the data in it.
'use strict';

/** @typedef {(answer: string, subject: string) => void} AddHeader */

/** @param {Element} main @param {PageData} report */
function addFooter(main, report) {
  const footer = addHtml(main, 'footer');
  if (report.command) {
    const section = addSection(
      footer,
      'Reproduce',
      'In the same folder and with the same files, this writes the same report.',
    );
    const holder = addHtml(section, 'div', { class: 'command' });
    const code = addHtml(addHtml(holder, 'pre'), 'code', { id: 'command' }, report.command);
    const button = addButton(holder, 'Copy', () => {
      /** @type {Selection} */ (window.getSelection()).selectAllChildren(code);
      // Where the clipboard is closed to pages, the selection is left for the user to copy.
      if (navigator.clipboard) {
        navigator.clipboard.writeText(report.command).then(
          () => (button.textContent = 'Copied'),
          () => {},
        );
      }
    });
  }
  const settings = 'scenario' in report.body ? Object.entries(report.body.scenario) : [];
  const given = settings.filter(([key, value]) => value !== null && !key.endsWith('version'));
  if (given.length > 0) {
    addPairs(
      addDetails(footer, 'Scenario'),
      given.map(([key, value]) => [key, String(value)]),
      'pairs',
    );
  }
  const about = addDetails(footer, `Written by Echelon ${report.version}, and drawn with D3 under this licence`);
  addHtml(about, 'pre', {}, elementOf('#licence').textContent || '');
}

/** @param {Element} main */
async function addPage(main) {
  /** @type {PageData} */
  const report = JSON.parse(elementOf('#report').textContent || '');
  /** @type {AddHeader} */
  const addHeader = (answer, subject) => {
    document.title = `Echelon ${report.kind}: ${answer}`;
    const header = addHtml(main, 'header');
    addHtml(header, 'p', { class: 'kind' }, `Echelon ${report.kind}`);
    addHtml(header, 'h1', {}, answer);
    addHtml(header, 'p', { class: 'note' }, subject);
    if (report.warnings.length > 0) {
      const details = addDetails(header, counted(report.warnings.length, 'warning'));
      details.className = 'warnings';
      details.open = report.warnings.length <= 3;
      const list = addHtml(details, 'ul');
      report.warnings.forEach((warning) => addHtml(list, 'li', {}, warning));
    }
  };
  switch (report.kind) {
    case 'run':
    case 'compare':
      await addRunsPage(main, report.body, report.kind === 'compare', addHeader);
      break;
    case 'capacity':
      addCapacityPage(main, report.body, addHeader);
      break;
    case 'fit':
      addFitPage(main, report.body, addHeader);
      break;
    case 'backtest':
      if ('verdict' in report.body) {
        addWaitsPage(main, report.body, addHeader);
      } else {
        addBacktestPage(main, report.body, addHeader);
      }
      break;
    case 'calibrate':
      addCalibrationPage(main, report.body, addHeader);
      break;
    case 'options':
      addOptionsPage(main, report.body, addHeader);
      break;
    default:
      addStudyPage(main, report.body, addHeader);
  }
  addFooter(main, report);
}

addPage(elementOf('main'))
  .catch((error) => {
    addHtml(elementOf('main'), 'p', { class: 'warnings' }, `This browser cannot show the report: ${error}`);
    throw error;
  })
  .finally(() => {
    performance.mark('drawn');
    document.body.classList.add('drawn');
  });
