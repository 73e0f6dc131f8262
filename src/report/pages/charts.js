// Draws each kind of chart. A function here takes a result, one of its charts, and `warn` for what the reader must
// know, and gives the elements to show.
'use strict';

const COLOURS = ['#3b7dd0', '#e8862d', '#2fa37c', '#d1495b', '#8d6bc8', '#c9a618', '#35a9c4', '#d66fa8', '#8c6e54',
  '#7fa832', '#5560b8', '#8993a0'];
const MOST_SLICES = 10;
const MOST_BARS = 1000;
const MOST_LYING_BARS = 40;
const MOST_STEPS = 20;
const MOST_HEAT_LABELS = 100;
const LABEL_WIDTH = 24;
const SWATCH = { boxWidth: 12, boxHeight: 12 };
const DAY = 86400e3;

function themeColour(name) {
  return getComputedStyle(document.body).getPropertyValue(name).trim();
}

function formatNumber(number) {
  const size = Math.abs(number);
  if (size >= 1e18 || (size > 0 && size < 1e-6)) return number.toExponential(3);
  return number.toLocaleString('en-US', size < 1 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 3 });
}

function formatShort(number) {
  const size = Math.abs(number);
  if (size < 1e4 || size >= 1e15) return formatNumber(size >= 100 ? Math.round(number) : Number(number.toPrecision(3)));
  return number.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
}

function formatShare(part, whole) {
  return (part / whole).toLocaleString('en-US', { style: 'percent', minimumFractionDigits: 1 });
}

// In Latin letters, of which a Chinese character takes two.
function widthOf(text) {
  return text.replace(/[^\0-\u2e7f]/gu, '..').length;
}

function shorten(label, most = LABEL_WIDTH) {
  if (widthOf(label) <= most) return label;
  const characters = [...label].slice(0, most);
  while (widthOf(characters.join('')) >= most) characters.pop();
  return `${characters.join('')}…`;
}

// Chart.js measures its canvas, so it starts once that is in the page.
function canvasOf(type, data, options, plugins = []) {
  const canvas = element('canvas', { role: 'img' });
  queueMicrotask(() => {
    Chart.defaults.color = themeColour('--faint');
    Chart.defaults.borderColor = themeColour('--line');
    Chart.defaults.locale = 'en-US';
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    new Chart(canvas, { type, data, plugins, options: { animation: false, maintainAspectRatio: false, ...options } });
  });
  return element('div.plot', {}, canvas);
}

function axis(title, settings = {}) {
  return { title: { display: title !== '', text: title, font: { weight: 600 } }, ...settings };
}

// A label takes at most about a third of the chart's width.
function labelAxis(title, labels, settings = {}) {
  function callback(i) {
    return shorten(labels[i], Math.max(8, Math.round(this.chart.width / 22)));
  }
  const maxRotation = labels.every((label) => label.length <= 5) ? 0 : 50;
  const ticks = { callback, maxRotation, autoSkipPadding: 5, ...settings };
  return axis(title, { type: 'category', grid: { display: false }, ticks });
}

// Ticks are as 2.5M where the axis starts at zero, and as 2017 where they may be years.
function measureAxis(title, numbers, settings = { beginAtZero: true }) {
  const [least, greatest] = rangeOf(numbers);
  const ticks = { maxTicksLimit: 8, maxRotation: 0, autoSkipPadding: 12 };
  if (numbers.every((number) => number === null || Number.isInteger(number))) ticks.precision = 0;
  if (settings.beginAtZero && Math.max(-least, greatest) >= 1e5) ticks.callback = formatShort;
  if (!settings.beginAtZero && least >= 1000 && greatest < 3000) ticks.format = { useGrouping: false };
  return axis(title, { type: 'linear', ticks, ...settings });
}

// Stands for the axes of a chart that has none.
function keyOf({ labelTitle, measureTitle }) {
  return labelTitle !== '' && element('p.key.faint', {}, `${measureTitle} by ${labelTitle.toLowerCase()}`);
}

// The ticks fall on whole minutes, hours or days, as many as there is room for.
function timeAxis(title, times) {
  const [min, max] = rangeOf(times);
  const steps = [1e3, 1e4, 6e4, 3e5, 9e5, 36e5, 3 * 36e5, 6 * 36e5, DAY, 2 * DAY, 3 * DAY, 7 * DAY, 14 * DAY]
    .filter((step) => step >= DAY || times.some((time) => time % DAY !== 0));
  let step;
  return axis(title, {
    type: 'linear',
    min,
    max,
    afterBuildTicks(scale) {
      const least = (max - min) / Math.max(3, scale.chart.width / 110);
      step = steps.find((candidate) => candidate >= least) ?? Math.ceil(least / DAY) * DAY;
      const unit = Math.min(step, DAY);
      const first = Math.ceil(min / unit) * unit;
      const length = Math.floor((max - first) / step) + 1;
      scale.ticks = Array.from({ length }, (_, i) => ({ value: first + i * step }));
    },
    ticks: {
      maxRotation: 0,
      callback(time) {
        const [day, clock] = new Date(time).toISOString().split('T');
        return step >= DAY ? day : [clock.slice(0, step < 6e4 ? 8 : 5), day];
      },
    },
  });
}

function legendOf(plot) {
  return {
    display: plot.series.length > 1 || plot.splitTitle !== '',
    align: 'end',
    labels: SWATCH,
    title: { display: plot.splitTitle !== '', text: plot.splitTitle, position: 'end', font: { weight: 600 } },
  };
}

function datasetsOf(series, dataOf, settings) {
  return series.map((one, i) => ({
    label: shorten(one.name), data: dataOf(one), backgroundColor: COLOURS[i], borderColor: COLOURS[i], ...settings,
  }));
}

// Writes each lying bar's number at its end.
const BAR_NUMBERS = {
  id: 'barNumbers',
  afterDatasetsDraw(chart) {
    const pen = chart.ctx;
    pen.save();
    pen.fillStyle = themeColour('--ink');
    pen.textBaseline = 'middle';
    pen.font = `12px ${Chart.defaults.font.family}`;
    chart.getDatasetMeta(0).data.forEach((bar, i) => {
      const value = chart.data.datasets[0].data[i];
      if (value !== null) pen.fillText(formatShort(value), Math.max(bar.x, bar.base) + 5, bar.y);
    });
    pen.restore();
  },
};

// Bars lie down when their labels would not fit side by side.
function drawBars(result, chart, warn) {
  const plot = plotOf(result, chart, COLOURS.length, warn);
  const { labels, series } = gridOf(plot, MOST_BARS, warn);
  const longest = rangeOf(labels.map(widthOf))[1];
  const isTime = plot.cells.every((cell) => timeOf(cell) !== null);
  const lies = !isTime && longest > 2 && longest * labels.length > 36 && labels.length <= MOST_LYING_BARS;
  const showsNumbers = lies && series.length === 1 && plot.splitTitle === '';
  const along = labelAxis(plot.labelTitle, labels, { autoSkip: !lies });
  const across = measureAxis(plot.measureTitle, series.flatMap((one) => one.values));
  const datasets = datasetsOf(series, (one) => one.values, { maxBarThickness: 64, borderRadius: 2 });
  const box = canvasOf('bar', { labels, datasets }, {
    indexAxis: lies ? 'y' : 'x',
    scales: lies ? { x: across, y: along } : { x: along, y: across },
    layout: { padding: { right: showsNumbers ? 44 : 0 } },
    interaction: { mode: 'index', intersect: false, axis: lies ? 'y' : 'x' },
    plugins: { legend: legendOf(plot) },
  }, showsNumbers ? [BAR_NUMBERS] : []);
  if (lies) box.style.minHeight = `${Math.max(300, 90 + labels.length * (12 + 8 * series.length))}px`;
  return box;
}

// A long line shows only the points that no stroke reaches.
function markLine(dataset) {
  const { data } = dataset;
  const isAlone = (i) => (data[i - 1]?.y ?? data[i + 1]?.y ?? null) === null;
  dataset.pointRadius = data.map((_, i) => (data.length <= 40 || isAlone(i) ? 2.5 : 0));
}

function markScatter(dataset) {
  dataset.pointRadius = dataset.data.length > 1000 ? 2 : 3.5;
  dataset.backgroundColor += 'a0';
}

// Lines and scatter plots. Numbers and times lie to scale, and other labels at even steps.
function drawPoints(result, chart, warn) {
  const plot = plotOf(result, chart, COLOURS.length, warn);
  const isLine = chart.kind === 'line';
  const times = plot.cells.filter((cell) => cell !== null).map(timeOf);
  const isTime = new Set(times).size > 1 && !times.includes(null);
  const steps = new Map(plot.cells.map((cell, i) => [cell, i]));
  const placeOf = plot.isNumberLabel ? numberOf : isTime ? timeOf : (cell) => steps.get(cell);
  const places = plot.cells.map(placeOf);
  if (places.includes(null)) warn(`Rows with no ${plot.labelTitle.toLowerCase()} are left out.`);
  const labels = plot.cells.map(labelOf);
  const x = isTime ? timeAxis(plot.labelTitle, times)
    : plot.isNumberLabel ? measureAxis(plot.labelTitle, places, { bounds: isLine ? 'data' : 'ticks' })
      : labelAxis(plot.labelTitle, labels);
  // The sort is stable, so a curve that climbs straight up keeps the order of its rows.
  const pointsOf = ({ points }) => points.map(([cell, y]) => ({ x: placeOf(cell), y, cell }))
    .filter((point) => point.x !== null).sort((a, b) => a.x - b.x);
  const datasets = datasetsOf(plot.series, pointsOf, { showLine: isLine, borderWidth: isLine ? 2 : 0, clip: false });
  datasets.forEach(isLine ? markLine : markScatter);
  const numbers = datasets.flatMap(({ data }) => data.map((point) => point.y));
  const callbacks = {
    title: ([item]) => `${plot.labelTitle}: ${labelOf(item.raw.cell)}`,
    label: (item) => `${item.dataset.label}: ${formatNumber(item.raw.y)}`,
  };
  return canvasOf('line', { labels, datasets }, {
    parsing: false,
    scales: { x, y: measureAxis(plot.measureTitle, numbers, { beginAtZero: isLine }) },
    interaction: { mode: 'nearest', intersect: false, axis: isLine ? 'x' : 'xy' },
    plugins: { legend: legendOf(plot), tooltip: { callbacks } },
  });
}

// The pairs of label and number that a pie or a funnel can show.
function partsOf(plot, most, warn) {
  const { labels, series } = gridOf(plot, most, warn);
  const parts = labels.map((label, i) => [label, series[0].values[i]])
    .filter(([, value]) => value !== null && value >= 0);
  if (parts.length < labels.length) warn('Rows with a negative number, or none, are left out.');
  return parts;
}

function drawPie(result, chart, warn) {
  const plot = plotOf(result, chart, 1, warn);
  let parts = partsOf(plot, Infinity, warn);
  const colours = COLOURS.slice(0, MOST_SLICES);
  if (parts.length > MOST_SLICES) {
    const rest = parts.sort((a, b) => b[1] - a[1]).slice(MOST_SLICES - 1).map(([, value]) => value);
    parts = [...parts.slice(0, MOST_SLICES - 1), [`${formatCount(rest.length)} others`, sumOf(rest)]];
    colours[MOST_SLICES - 1] = COLOURS.at(-1);
  }
  const data = parts.map(([, value]) => value);
  const total = sumOf(data);
  if (!total) return element('p.faint', {}, 'There is nothing above zero to draw.');
  const labels = parts.map(([label, value]) => `${shorten(label)}  ${formatShare(value, total)}`);
  const datasets = [{ data, backgroundColor: colours, borderColor: themeColour('--card') }];
  const place = (width) => (width < 420 ? 'bottom' : 'right');
  const pie = canvasOf('pie', { labels, datasets }, {
    layout: { padding: 8 },
    onResize: ({ options }, { width }) => { options.plugins.legend.position = place(width); },
    plugins: { legend: { position: place(innerWidth), onClick: null, labels: SWATCH } },
  });
  return [pie, keyOf(plot)];
}

function drawFunnel(result, chart, warn) {
  const plot = plotOf(result, chart, 1, warn);
  const parts = partsOf(plot, MOST_STEPS, warn);
  const widest = rangeOf(parts.map(([, value]) => value))[1] || 1;
  const steps = parts.map(([label, value], i) => [
    i > 0 && parts[i - 1][1] > 0 && element('p.faint', {}, `↓ ${formatShare(value, parts[i - 1][1])}`,
      i > 1 && parts[0][1] > 0 && `, or ${formatShare(value, parts[0][1])} of the first`),
    element('p', {}, `${label}: `, element('strong', {}, formatNumber(value))),
    element('div.step', { style: `width: ${100 * value / widest}%` }),
  ]);
  return [element('div.funnel', {}, steps), keyOf(plot)];
}

function drawHistogram({ columns }, { label, measures, edges, weights, isWhole, skipped }, warn) {
  if (skipped > 0) warn(`Rows with no number are left out: ${formatCount(skipped)}.`);
  if (weights.length === 0) return null;
  const isSingle = isWhole && edges[1] - edges[0] === 1;
  const edge = (i) => edges[i].toLocaleString('en-US', { maximumSignificantDigits: 15 });
  const labels = weights.map((_, i) => (isSingle ? edge(i) : `from ${edge(i)} to below ${edge(i + 1)}`));
  const title = columnTitle(columns[label[0]]);
  const name = measures.length > 0 ? columnTitle(columns[measures[0]]) : 'Rows';
  const isToScale = !isSingle && weights.length > 1;
  const x = isToScale
    ? measureAxis(title, edges, { min: edges[0], max: edges.at(-1), offset: false, grid: { display: false } })
    : labelAxis(title, weights.map((_, i) => edge(i)), { maxRotation: 0 });
  if (isToScale) Object.assign(x.ticks, { maxTicksLimit: 11, includeBounds: false });
  const data = isToScale ? weights.map((y, i) => ({ x: edges[i] / 2 + edges[i + 1] / 2, y })) : weights;
  const datasets = datasetsOf([{ name }], () => data, { categoryPercentage: 1, barPercentage: 0.92 });
  const callbacks = { title: ([item]) => `${title}: ${labels[item.dataIndex]}` };
  return canvasOf('bar', { labels: isToScale ? [] : labels, datasets }, {
    scales: { x, y: measureAxis(name, weights) },
    interaction: { mode: 'index', intersect: false },
    plugins: { legend: { display: false }, tooltip: { callbacks } },
  });
}

// `heat` runs from -1, deep orange, through white to 1, deep blue.
function heatColour(heat) {
  const [pale, deep] = [[240, 244, 250], heat < 0 ? [190, 74, 10] : [24, 82, 160]];
  return `rgb(${pale.map((channel, i) => Math.round(channel + Math.abs(heat) * (deep[i] - channel)))})`;
}

function heatHead({ labelTitle, splitTitle }, series) {
  const style = `width: ${100 / series.length}%`;
  const across = element('th.across', { colSpan: series.length }, splitTitle);
  return element('thead', {},
    splitTitle !== '' && element('tr', {}, element('th'), across),
    element('tr', {}, element('th.down', {}, labelTitle),
      series.map(({ name }) => element('th', { title: name, style }, element('span', {}, shorten(name))))));
}

function heatScale(title, low, high, heatOf) {
  const stops = [low, 0, high].map((at) => `${heatColour(heatOf(at))} ${100 * (at - low) / (high - low || 1)}%`);
  return element('div.scale.faint', {}, element('strong', {}, title), formatShort(low),
    element('span.ramp', { style: `background: linear-gradient(to right, ${stops})` }), formatShort(high));
}

// Chart.js has no such kind, and a table of coloured cells can be read and copied as well.
function drawHeatMap(result, chart, warn) {
  const plot = plotOf(result, chart, MOST_HEAT_LABELS, warn);
  const { labels, series } = gridOf(plot, MOST_HEAT_LABELS, warn);
  const [low, high] = rangeOf([0, ...series.flatMap((one) => one.values)]);
  const heatOf = (value) => value / (Math.max(-low, high) || 1);
  const isDense = series.length > 12;
  const cell = (value, place) => (value === null ? element('td') : element('td', {
    title: `${place}: ${formatNumber(value)}`,
    style: `background: ${heatColour(heatOf(value))}; color: ${Math.abs(heatOf(value)) > 0.6 ? '#fff' : '#1b2430'}`,
  }, !isDense && formatShort(value)));
  const rows = labels.map((label, row) => element('tr', {}, element('th', { title: label }, shorten(label)),
    series.map(({ name, values }) => cell(values[row], `${label}, ${name}`))));
  const table = element('table.heatmap', {}, heatHead(plot, series), element('tbody', {}, rows));
  table.classList.toggle('dense', isDense);
  const title = chart.measures.length === 1 ? plot.measureTitle : '';
  return [element('div.scroller', {}, table), heatScale(title, low, high, heatOf)];
}

const DRAWERS = {
  bar: drawBars, line: drawPoints, scatter: drawPoints, pie: drawPie, funnel: drawFunnel, histogram: drawHistogram,
  heatmap: drawHeatMap,
};
