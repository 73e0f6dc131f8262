// Turns a result's rows into the labels and numbers that a chart draws.
'use strict';

// As "Repeat customers" for repeat_customers.
function columnTitle(column) {
  const words = column.name.replaceAll('_', ' ').trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function labelOf(cell) {
  return cell === null ? 'NULL' : cell === '' ? '(empty)' : cell;
}

// Null for what cannot be drawn: NULL, NaN and the infinities.
function numberOf(cell) {
  return cell !== null && Number.isFinite(Number(cell)) ? Number(cell) : null;
}

// A date or a timestamp in milliseconds, or null. It has no zone, and so is read and shown as UTC.
function timeOf(cell) {
  const parts = /^(\d{4}-\d\d-\d\d)(?: (\d\d:\d\d(?::\d\d(?:\.\d+)?)?))?$/.exec(cell);
  return parts && numberOf(Date.parse(`${parts[1]}T${parts[2] ?? '00:00'}Z`));
}

function sumOf(numbers) {
  return numbers.reduce((sum, number) => (number === null ? sum : (sum ?? 0) + number), null);
}

// The least and the greatest, without the limit that Math.min(...) has on its arguments.
function rangeOf(numbers) {
  const known = numbers.filter((number) => number !== null);
  return [known.reduce((a, b) => Math.min(a, b), Infinity), known.reduce((a, b) => Math.max(a, b), -Infinity)];
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// One row's numbers, or each column's sum, set against each other: the columns become the rows.
function transpose(result, measures) {
  return {
    columns: [{ name: '' }, { name: 'value', isNumber: true }],
    rows: measures.map((m) => [columnTitle(result.columns[m]), sumOf(result.rows.map((row) => numberOf(row[m])))]),
  };
}

// Where labels repeat and no series were asked for, the one column that the chart leaves out tells the rows apart.
function impliedSplit({ columns, rows }, { kind, label, measures }) {
  const spare = [...columns.keys()].filter((i) => i !== label[0] && !measures.includes(i));
  const repeats = new Set(rows.map((row) => row[label[0]])).size < rows.length;
  const isPlain = ['bar', 'line'].includes(kind) && measures.length === 1;
  return isPlain && repeats && spare.length === 1 ? spare[0] : undefined;
}

// What a chart is drawn from: its axes' titles, and its series, each with `points` of a label's cell and a number.
// `warn` is told of what is left out.
function plotOf(result, chart, mostSeries, warn) {
  const hasOnlyNumbers = result.rows.length === 1 && result.columns.every((column) => column.isNumber);
  if (chart.label.length === 0 || (chart.kind === 'funnel' && hasOnlyNumbers)) {
    const measures = chart.label.length === 0 ? chart.measures : [...result.columns.keys()];
    return plotOf(transpose(result, measures), { label: [0], measures: [1], split: [] }, mostSeries, warn);
  }
  const { columns, rows } = result;
  const [label] = chart.label;
  const split = chart.split[0] ?? impliedSplit(result, chart);
  const sources = split === undefined
    ? chart.measures.map((measure) => [columnTitle(columns[measure]), rows, measure])
    : [...groupBy(rows, (row) => row[split])].map(([cell, group]) => [labelOf(cell), group, chart.measures[0]]);
  if (columns[split]?.isNumber) sources.sort(([a], [b]) => (numberOf(a) ?? Infinity) - (numberOf(b) ?? Infinity));
  if (sources.length > mostSeries) {
    warn(`Only the first ${mostSeries} of ${formatCount(sources.length)} series are drawn.`);
  }
  const measureTitles = chart.measures.map((measure) => columnTitle(columns[measure]));
  return {
    cells: [...new Set(rows.map((row) => row[label]))],
    isNumberLabel: columns[label].isNumber,
    labelTitle: columnTitle(columns[label]),
    splitTitle: split === undefined ? '' : columnTitle(columns[split]),
    measureTitle: measureTitles.length <= 3 ? measureTitles.join(', ') : 'Value',
    series: sources.slice(0, mostSeries).map(([name, group, measure]) => (
      { name, points: group.map((row) => [row[label], numberOf(row[measure])]) })),
  };
}

// The plot as a grid: `labels`, and for each series the `values` at them.
function gridOf(plot, mostLabels, warn) {
  const cells = plot.cells.slice(0, mostLabels);
  if (cells.length < plot.cells.length) {
    warn(`Only the first ${formatCount(mostLabels)} of ${formatCount(plot.cells.length)} labels are drawn.`);
  }
  const series = plot.series.map(({ name, points }) => {
    const groups = groupBy(points, ([cell]) => cell);
    if (groups.size < points.length) warn('Rows with the same label are added up.');
    return { name, values: cells.map((cell) => sumOf((groups.get(cell) ?? []).map(([, number]) => number))) };
  });
  return { labels: cells.map(labelOf), series };
}
