// Lays out a script's report. The data is {script, started, version, parts}, and a part is one of
//
//   {title}, {heading}
//   {sql, caption, columns: [{name, type, isNumber}], rows, rowCount, succeeded, warnings, charts}
//
// `rows` are the first of `rowCount`. A cell is null, or text as skep prints it, so that no digit is lost.
// A chart is {kind, title, label, measures, split}, the last three being lists of column numbers.
// A histogram also has {edges, weights, isWhole, skipped}.
'use strict';

const MOST_FIGURES = 8;
const FIGURE_CHARACTERS = 24;
const NARROW_COLUMNS = 6;
const SHORT_ROWS = 6;

function cellOf(tag, cell) {
  return cell === null ? element(`${tag}.null`, {}, 'NULL') : element(tag, {}, cell);
}

function tableOf({ columns, rows }) {
  const aligned = (tag, i) => (columns[i].isNumber ? `${tag}.number` : tag);
  const head = element('tr', {}, columns.map(({ name, type }, i) => element(aligned('th', i), { title: type }, name)));
  const body = rows.map((row) => element('tr', {}, row.map((cell, i) => cellOf(aligned('td', i), cell))));
  return element('div.scroller.rows', { tabIndex: 0 },
    element('table', {}, element('thead', {}, head), element('tbody', {}, body)));
}

function fitsFigures({ columns, rows, rowCount }) {
  return rowCount === 1 && columns.length <= MOST_FIGURES
    && rows[0].every((cell) => (cell ?? '').length <= FIGURE_CHARACTERS);
}

// Thousands are set apart, except in what is named as an id or a year.
function figureOf(cell, column) {
  const isAmount = cell !== null && column.isNumber && !/(^|_)(id|year)$/i.test(column.name);
  return cellOf('dd', isAmount ? cell.replace(/\d+/, (digits) => formatCount(BigInt(digits))) : cell);
}

function figuresOf({ columns, rows }) {
  return element('dl.figures', {}, columns.map((column, i) => (
    element('div', {}, element('dt', {}, columnTitle(column)), figureOf(rows[0][i], column)))));
}

// Its content is made when it is first opened.
function foldOf(summary, contentOf) {
  const fold = element('details', {}, element('summary', {}, summary));
  fold.addEventListener('toggle', () => fold.append(contentOf()), { once: true });
  return fold;
}

function countRows({ rows, rowCount }) {
  const all = `${formatCount(rowCount)} row${rowCount === 1 ? '' : 's'}`;
  return rows.length < rowCount ? `the first ${formatCount(rows.length)} of ${all}` : all;
}

function cardOf(result, chart, index) {
  const caveats = new Set(result.warnings);
  const draw = result.rowCount > 0 && DRAWERS[chart.kind];
  const isFigures = !draw && fitsFigures(result);
  const count = countRows(result);
  if (result.rows.length < result.rowCount && chart.kind !== 'histogram') caveats.add(`This shows only ${count}.`);
  const content = (draw || (isFigures ? figuresOf : tableOf))(result, chart, (caveat) => caveats.add(caveat));
  const title = chart.title || (isFigures ? '' : result.columns.slice(0, NARROW_COLUMNS).map(columnTitle).join(', '));
  const card = element('section.card', {},
    title !== '' && element('h3', {}, title),
    index === 0 && result.caption !== '' && element('p.faint', {}, result.caption),
    [...caveats].map((caveat) => element('p.caveat', {}, caveat)),
    content,
    element('footer', {},
      draw ? foldOf(`Table, ${count}`, () => tableOf(result)) : !isFigures && element('span.faint', {}, count),
      element('details', {}, element('summary', {}, 'SQL'), element('pre', {}, result.sql))));
  card.dataset.kind = chart.kind;
  card.dataset.height = draw || result.rowCount > SHORT_ROWS ? 'tall' : 'short';
  card.querySelector('canvas')?.setAttribute('aria-label', title);
  card.classList.toggle('wide', !draw && result.columns.length > NARROW_COLUMNS);
  return card;
}

function cardsOf(result) {
  return (result.charts.length > 0 ? result.charts : [{ kind: 'table' }]).map((chart, i) => cardOf(result, chart, i));
}

// Two neighbours of a like height share a row, and any other card takes all of its own.
function fillRows(main) {
  let alone = null;
  for (const child of [...main.children, null]) {
    const isNarrow = child?.matches('.card:not(.wide)');
    const pairs = isNarrow && child.dataset.height === alone?.dataset.height;
    if (!pairs) alone?.classList.add('wide');
    alone = isNarrow && !pairs ? child : null;
  }
}

function showReport({ script, started, version, parts }) {
  document.title = parts.find((part) => part.title)?.title ?? (script || 'Report');
  const main = element('main', {}, parts.map((part, i) => (
    part.heading ? element('h2', { id: `part-${i}` }, part.heading) : part.succeeded && cardsOf(part))));
  fillRows(main);
  const links = [...main.querySelectorAll('h2')]
    .map((heading) => element('a', { href: `#${heading.id}` }, heading.textContent));
  document.body.append(
    element('header', {},
      element('h1', {}, document.title),
      element('p.faint', {}, [script, started, `skep ${version}`].filter(Boolean).join(' · ')),
      links.length > 1 && element('nav', {}, links)),
    main.querySelector('.card') ? main : element('p', {}, 'The script had no results.'));
}

showReport(pageData());
