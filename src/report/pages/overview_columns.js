// Draws one column of a profile.
//
// A `view` has the profile's `rows` and `findings`, and `choose(filter)` if the page is live. A filter has the members
// that report/filters.h describes, and may have a `label` for people.
'use strict';

const FEW_VALUES = 12;

function formatShare(part, whole) {
  if (part === 0 || part === whole) return part === 0 ? '0%' : '100%';
  const percent = (100 * part) / whole;
  if (percent < 0.01 || percent > 99.9) return percent < 0.01 ? '<0.01%' : '>99.9%';
  return `${percent.toFixed(percent < 1 ? 2 : 1)}%`;
}

function countOf(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

function hoverText(label, rows, view) {
  return `${label}\n${countOf(rows, 'row')}, ${formatShare(rows, view.rows)}`;
}

// Anything but 0 stays visible.
function fill(node, part, whole) {
  node.style.setProperty('--fill', part ? `max(2px, ${(100 * part) / whole}%)` : '0px');
  return node;
}

function valueRow(label, rows, filter, view) {
  const properties = { title: hoverText(label, rows, view) };
  const isButton = filter && view.choose;
  if (isButton) properties.onclick = () => view.choose(filter);
  return element(isButton ? 'button.value' : 'div.value', properties,
    element('span.clipped', { dir: 'auto' }, label),
    element('span.number', {}, formatCount(rows)),
    element('span.number.share', {}, formatShare(rows, view.rows)));
}

// How much of their start addresses and paths have in common. A card has no room to repeat it.
function sharedStart(values) {
  const start = (values[0] ?? '').match(/^[^?#]*\//)?.[0] ?? '';
  for (let end = start.length; end > 12 && values.length > 1; end = start.lastIndexOf('/', end - 2) + 1) {
    if (values.every((value) => value.startsWith(start.slice(0, end)))) return end - 1;
  }
  return 0;
}

// Bars compare the listed values with each other. The rows that stand for no one value have none.
function valueRows(column, count, view) {
  const listed = column.top.slice(0, count);
  const skipped = count === Infinity ? 0 : sharedStart(listed.map((top) => top.value));
  const rows = listed.map((top) => {
    const filter = !top.cut && !column.is_nested && { filter: 'value', column: column.name, value: top.value };
    const row = fill(valueRow(top.cut ? `${top.value}…` : top.value, top.rows, filter, view), top.rows, listed[0].rows);
    if (skipped) row.firstChild.textContent = `…${row.firstChild.textContent.slice(skipped)}`;
    row.classList.toggle('flagged', view.findings.some((finding) =>
      finding.kind === 'dominant_value' && finding.column === column.name && finding.value === top.value));
    return row;
  });
  if (column.top.length === 0 && column.other > 0) {
    rows.push(element('p.note.faint', {}, `No value has more than ${countOf(column.floor, 'row')}.`));
  }
  const other = column.top.slice(count).reduce((sum, top) => sum + top.rows, column.other);
  const special = [
    ['other', listed.length ? other : 0, null],
    ['empty', column.empty, { filter: 'value', column: column.name, value: '' }],
    ['NULL', column.nulls, { filter: 'null', column: column.name }],
  ];
  for (const [label, total, filter] of special.filter((entry) => entry[1] > 0)) {
    rows.push(valueRow(label, total, filter, view));
    rows.at(-1).classList.add('special');
  }
  return rows;
}

function rangeLabel(low, high) {
  return low.label === high.label ? low.label : `${low.label} to ${high.label}`;
}

// A drag chooses the bins between its ends, and a click one bin.
function watchDrags(chart, column, view) {
  const bars = [...chart.children];
  const binAt = (event) => Math.max(0, bars.findLastIndex((bar) => bar.getBoundingClientRect().left <= event.clientX));
  let start = null;
  const mark = (event) => {
    const ends = start === null ? [] : [start, binAt(event)];
    bars.forEach((bar, i) => bar.classList.toggle('chosen', i >= Math.min(...ends) && i <= Math.max(...ends)));
  };
  chart.onpointerdown = (event) => {
    if (event.button !== 0) return;
    start = binAt(event);
    chart.setPointerCapture(event.pointerId);
    mark(event);
  };
  chart.onpointermove = mark;
  chart.onlostpointercapture = (event) => {
    start = null;
    mark(event);
  };
  chart.onpointerup = () => {
    const chosen = column.histogram.filter((bin, i) => bin.rows > 0 && bars[i].classList.contains('chosen'));
    if (chosen.length === 0) return;
    const [{ low }, { high }] = [chosen[0], chosen.at(-1)];
    view.choose({
      filter: 'within', column: column.name, scale: column.scale, low: low.text, high: high.text,
      label: rangeLabel(low, high),
    });
  };
}

function histogram(column, view) {
  const bins = column.histogram;
  const most = Math.max(...bins.map((bin) => bin.rows));
  const chart = element('div.histogram', {}, bins.map((bin) => fill(element(bin.tail ? 'div.bin.tail' : 'div.bin', {
    title: bin.rows ? hoverText(rangeLabel(bin.low, bin.high), bin.rows, view) : 'No rows',
  }), bin.rows, most)));
  if (view.choose) watchDrags(chart, column, view);
  const body = bins.filter((bin) => !bin.tail);
  const [low, high] = [body[0].low.label, body.at(-1).high.label];
  const brief = (label) => (column.is_time && low.slice(0, 16) !== high.slice(0, 16) ? label.slice(0, 16) : label);
  return [chart, element('div.axis', {},
    element('span.clipped', {}, bins[0].tail && '… ', brief(low)),
    element('span.clipped', {}, brief(high), bins.at(-1).tail && ' …'))];
}

function heading(column, ...rest) {
  const type = column.could_be ? `${column.type}, could be ${column.could_be}` : column.type;
  const facts = [column.distinct_is_exact
    ? `${formatCount(column.distinct)} distinct`
    : `about ${formatCount(Number(column.distinct.toPrecision(3)))} distinct`];
  if (column.is_time && !['date', 'timestamp'].includes(column.scale)) facts.push('read as times in UTC');
  else if (column.scale && column.distinct > FEW_VALUES) facts.push(`median ${column.quantiles.p50.label}`);
  return [
    element('div.heading', {},
      element('h2.clipped', { title: column.name }, column.name),
      element('code.faint.clipped', { title: type }, type), rest),
    element('p.facts.faint', {}, facts.join(' · ')),
  ];
}

function columnCard(column, view, open) {
  const hasChart = column.scale && (column.distinct > FEW_VALUES || (column.is_time && column.distinct > 2));
  const card = element('article.card.column', {}, heading(column),
    hasChart && histogram(column, view),
    valueRows(column, hasChart ? 3 : 6, view),
    element('button.more', { onclick: () => open(column) }, 'More'));
  card.dataset.column = column.name;
  return card;
}

function rangeList(column) {
  const quantiles = Object.entries(column.quantiles ?? {}).map(([key, point]) => [`${key.slice(1)}%`, point]);
  const points = [['least', column.min], ...quantiles, ['greatest', column.max]];
  return element('dl.range', {}, points.map(([name, point]) =>
    element('div', {}, element('dt.faint', {}, name), element('dd', {}, point.label))));
}

function columnDetails(column, view, close) {
  return element('div', {}, heading(column, element('button', { onclick: close }, 'Close')),
    column.scale && column.distinct > 1 && histogram(column, view),
    column.min && rangeList(column),
    valueRows(column, Infinity, view));
}
