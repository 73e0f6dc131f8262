// The overview of a table. A page that was made with data shows just that. One without is live: its filters are in the
// address after the #, in the form in which the server takes them, and each change fetches a new profile.
'use strict';

const FINDING_TITLES = { dominant_value: 'Dominant value', orphans: 'Orphans', outliers: 'Outliers' };
const byId = (id) => document.getElementById(id);

function encodeFilters(filters) {
  return new URLSearchParams(filters.flatMap((filter) => Object.entries(filter))).toString();
}

function currentFilters() {
  const filters = [];
  for (const [key, value] of new URLSearchParams(location.hash.slice(1))) {
    if (key === 'filter') filters.push({});
    if (filters.length) filters.at(-1)[key] = value;
  }
  return filters;
}

function setFilters(filters) {
  location.hash = encodeFilters(filters);
}

function inverted(filter) {
  const { not, ...plain } = filter;
  return not ? plain : { ...plain, not: '1' };
}

// A filter replaces itself and its opposite.
function addFilter(added) {
  const identity = ({ not, label, ...rest }) => encodeFilters([rest]);
  byId('opened').close();
  setFilters([...currentFilters().filter((filter) => identity(filter) !== identity(added)), added]);
}

async function fetchProfile(extra = {}) {
  const query = new URLSearchParams({ token: new URLSearchParams(location.search).get('token'), ...extra });
  const response = await fetch(`profile?${query}&${encodeFilters(currentFilters())}`).catch(() => {
    throw new Error('skep explore does not answer. Is it still running?');
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

function showProblem(error) {
  byId('problem').textContent = error ? error.message : '';
  byId('problem').hidden = !error;
}

function describeFilter(filter) {
  const is = filter.not ? 'is not' : 'is';
  const range = filter.label ?? `${filter.low} to ${filter.high}`;
  switch (filter.filter) {
    case 'value': return [is, filter.value || 'empty'];
    case 'null': return [is, 'NULL'];
    case 'orphans': return [`${is} missing from`, filter.value];
    case 'outside': return [`${is} outside`, range];
    default: return [is, range];
  }
}

function filterChip(filter, index, filters) {
  const [verb, object] = describeFilter(filter);
  const replaceWith = (...items) => () => setFilters([...filters.slice(0, index), ...items, ...filters.slice(index + 1)]);
  return element(filter.not ? 'span.chip.inverted' : 'span.chip', {},
    element('span.clipped', { title: object }, `${filter.column} ${verb} `, element('b', {}, object)),
    element('button.invert', { title: 'Keep the other rows instead', onclick: replaceWith(inverted(filter)) }, 'Invert'),
    element('button.remove', { title: 'Remove this filter', ariaLabel: 'Remove', onclick: replaceWith() }, '✕'));
}

// The query is shown too, since a browser may refuse the clipboard.
function drawFilters(sql) {
  const filters = currentFilters();
  const query = element('pre.card', { hidden: true }, sql);
  const copy = async ({ target }) => {
    query.hidden = false;
    target.textContent = await navigator.clipboard.writeText(sql).then(() => 'Copied', () => 'Copy it from below');
  };
  const hint = 'Click a value, or drag over a histogram, to filter every column.';
  byId('filters').hidden = false;
  byId('filters').replaceChildren(
    ...(filters.length ? filters.map(filterChip) : [element('span.faint', {}, hint)]),
    element('span.tools', {},
      filters.length > 0 && element('button.clear', { onclick: () => setFilters([]) }, 'Clear'),
      sql && element('button.copy', { onclick: copy }, 'Copy as SQL')),
    query);
}

function findingCard(finding, view) {
  return element('article.card.finding', {},
    element('div', {}, element('h2', {}, FINDING_TITLES[finding.kind]), element('p', {}, finding.text)),
    view.choose && finding.filter && element('div.choices', {},
      element('button.only', { onclick: () => view.choose(finding.filter) }, 'Only these'),
      element('button.without', { onclick: () => view.choose(inverted(finding.filter)) }, 'Without these')));
}

async function openColumn(column, view) {
  const dialog = byId('opened');
  const draw = (shown, rows) => dialog.replaceChildren(columnDetails(shown, { ...view, rows }, () => dialog.close()));
  draw(column, view.rows);
  dialog.showModal();
  if (!view.choose) return;
  const waiting = dialog.firstChild;
  try {
    const more = await fetchProfile({ open: column.name });
    if (waiting.isConnected) draw(more.columns[0], more.rows);
  } catch (error) {
    dialog.close();
    showProblem(error);
  }
}

function sampleTable(profile) {
  const cell = (text) => (text === null ? element('td.special', {}, 'NULL') : element('td', { title: text }, text));
  return element('div.card', {},
    element('h2', {}, `First ${countOf(profile.sample.length, 'row')}`),
    element('div.scroller', {}, element('table', {},
      element('tr', {}, profile.columns.map((column) => element('th', {}, column.name))),
      profile.sample.map((row) => element('tr', {}, row.map(cell))))));
}

// `allRows` is the count with no filter, if that is known and there is one.
function drawProfile(profile, choose, allRows) {
  const view = { rows: profile.rows, findings: profile.findings, choose };
  const rows = allRows
    ? `${formatCount(profile.rows)} of ${countOf(allRows, 'row')} (${formatShare(profile.rows, allRows)})`
    : countOf(profile.rows, 'row');
  document.title = `Profile of ${profile.title}`;
  byId('title').textContent = profile.title;
  byId('totals').textContent =
    `${rows}${profile.where ? ` where ${profile.where}` : ''} · ${countOf(profile.columns.length, 'column')}` +
    ` · ${profile.findings.length ? countOf(profile.findings.length, 'finding') : 'no findings'}`;
  byId('findings').replaceChildren(...profile.findings.map((finding) => findingCard(finding, view)));
  byId('columns').replaceChildren(
    ...profile.columns.map((column) => columnCard(column, view, () => openColumn(column, view))));
  byId('sample').replaceChildren(profile.sample.length ? sampleTable(profile) : '');
}

function runLive() {
  const main = document.querySelector('main');
  let latest = 0;
  let allRows = 0;
  async function refresh() {
    const turn = ++latest;
    const isFiltered = currentFilters().length > 0;
    main.setAttribute('aria-busy', 'true');
    drawFilters(null);
    const outcome = await fetchProfile().catch((error) => error);
    if (turn !== latest) return;
    const hasFailed = outcome instanceof Error;
    showProblem(hasFailed && outcome);
    main.hidden = byId('totals').hidden = hasFailed;
    if (!hasFailed) {
      // More rows than the table had means that it has grown since.
      allRows = isFiltered ? (outcome.rows <= allRows ? allRows : 0) : outcome.rows;
      drawFilters(outcome.sql);
      drawProfile(outcome, addFilter, isFiltered && allRows);
    }
    main.setAttribute('aria-busy', 'false');
  }
  document.body.classList.add('live');
  addEventListener('hashchange', refresh);
  refresh();
}

if (pageData()) drawProfile(pageData());
else runLive();
