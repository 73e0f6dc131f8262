// Lays out a script's report. The data is {script, started, version, parts}, and a part is one of
//
//   {title}, {heading}
//   {sql, caption, columns: [{name, type, isNumber}], rows, rowCount, succeeded, charts}
//
// `rows` are the first of `rowCount`. A cell is null, or text as skep prints it, so that no digit is lost.
// A chart is {kind, title, label, measures, split}, the last three being lists of column numbers.
// A histogram also has {edges, weights, isWhole, skipped}.
'use strict';

const MOST_FIGURES = 8;
const FIGURE_CHARACTERS = 24;
const NARROW_COLUMNS = 6;
const SHOWN_AT_ONCE = 100;

// Thousands are set apart, except in what is likely a name or a year and not an amount.
function cellText(cell, column) {
  const isAmount = column.isNumber && !/(^|_)(id|year)$/i.test(column.name);
  return isAmount ? cell.replace(/^-?\d{5,}/, (digits) => digits.replace(/\B(?=(\d{3})+$)/g, ',')) : cell;
}

function cellOf(tag, cell, column) {
  return cell === null ? element(`${tag}.null`, {}, 'NULL') : element(tag, {}, cellText(cell, column));
}

// Further rows are added as the reader scrolls, so that a page of many long results opens at once.
function tableOf({ columns, rows }) {
  const aligned = (tag, column) => (column.isNumber ? `${tag}.number` : tag);
  const head = element('tr', {}, columns.map((column) => element(aligned('th', column), { title: column.type }, column.name)));
  const body = element('tbody');
  const extend = () => body.append(...rows.slice(body.rows.length, body.rows.length + SHOWN_AT_ONCE).map(
    (row) => element('tr', {}, row.map((cell, i) => cellOf(aligned('td', columns[i]), cell, columns[i])))));
  const onscroll = ({ target }) => target.scrollTop + 3 * target.clientHeight > target.scrollHeight && extend();
  extend();
  return element('div.scroller.rows', { onscroll, tabIndex: 0 }, element('table', {}, element('thead', {}, head), body));
}

function fitsFigures({ columns, rows, rowCount }) {
  return rowCount === 1 && columns.length <= MOST_FIGURES && rows[0].every((cell) => (cell ?? '').length <= FIGURE_CHARACTERS);
}

function figuresOf({ columns, rows }) {
  return element('dl.figures', {}, columns.map((column, i) => (
    element('div', {}, element('dt', {}, columnTitle(column)), cellOf('dd', rows[0][i], column)))));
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
  const caveats = new Set();
  const draw = result.rowCount > 0 && DRAWERS[chart.kind];
  const isFigures = !draw && fitsFigures(result);
  if (result.rows.length < result.rowCount && chart.kind !== 'histogram') caveats.add(`This shows only ${countRows(result)}.`);
  const content = draw ? draw(result, chart, (caveat) => caveats.add(caveat)) : isFigures ? figuresOf(result) : tableOf(result);
  const title = chart.title || (isFigures ? '' : result.columns.slice(0, NARROW_COLUMNS).map(columnTitle).join(', '));
  const card = element('section.card', {},
    title !== '' && element('h3', {}, title),
    index === 0 && result.caption !== '' && element('p.faint', {}, result.caption),
    [...caveats].map((caveat) => element('p.caveat', {}, caveat)),
    content,
    element('footer', {},
      draw ? foldOf(`Table, ${countRows(result)}`, () => tableOf(result)) : !isFigures && element('span.faint', {}, countRows(result)),
      element('details', {}, element('summary', {}, 'SQL'), element('pre', {}, result.sql))));
  card.dataset.kind = chart.kind;
  card.querySelector('canvas')?.setAttribute('aria-label', title);
  card.classList.toggle('wide', !draw && result.columns.length > NARROW_COLUMNS);
  return card;
}

function cardsOf(result) {
  return (result.charts.length > 0 ? result.charts : [{ kind: 'table' }]).map((chart, i) => cardOf(result, chart, i));
}

// A card that would be alone on its row takes all of it.
function fillRows(main) {
  let alone = null;
  for (const child of [...main.children, null]) {
    const isNarrow = child?.matches('.card:not(.wide)');
    if (!isNarrow) alone?.classList.add('wide');
    alone = isNarrow && !alone ? child : null;
  }
}

function showReport({ script, started, version, parts }) {
  document.title = parts.find((part) => part.title)?.title ?? (script || 'Report');
  const main = element('main', {}, parts.map((part, i) => (
    part.heading ? element('h2', { id: `part-${i}` }, part.heading) : part.succeeded && cardsOf(part))));
  fillRows(main);
  const links = [...main.querySelectorAll('h2')].map((heading) => element('a', { href: `#${heading.id}` }, heading.textContent));
  document.body.append(
    element('header', {},
      element('h1', {}, document.title),
      element('p.faint', {}, [script, started, `skep ${version}`].filter(Boolean).join(' · ')),
      links.length > 1 && element('nav', {}, links)),
    main.querySelector('.card') ? main : element('p', {}, 'The script had no results.'));
}

showReport(pageData());
