'use strict';
// Every string from the data enters the document as text, never as markup.

const data = JSON.parse(document.getElementById('data').textContent);
const byId = (id) => document.getElementById(id);
const count = (n) => n.toLocaleString('en-US');
const state = {query: '', status: 'All', resource: 0};

const nodes = data.nodes.map((node) => ({
  ...node, before: [], after: [],
  words: [node.name, node.type, node.zone, node.remark].join('\n').toLowerCase(),
}));
const pods = data.pods.map(([name, request, from, to, daemon]) => ({
  name, daemon, from: nodes[from], to: nodes[to], request: data.requests[request],
  words: name.toLowerCase(),
}));
for (const pod of pods) {
  pod.from?.before.push(pod);
  pod.to?.after.push(pod);
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function withCode(text) {
  return text.split('`').map((part, i) => i % 2 ? element('code', '', part) : part);
}

function resourceName(name) {
  return {cpu: 'CPU', memory: 'Memory', pods: 'Pods'}[name] ?? name;
}

function amount(resource, value) {
  const name = data.resources[resource];
  const short = (number) => count(Number(number.toFixed(2)));
  if (name === 'cpu') return short(value / 1000);
  if (!/^(memory|ephemeral-storage|hugepages-.*)$/.test(name)) return count(value);
  return value < 2 ** 30 ? `${short(value / 2 ** 20)} MiB` : `${short(value / 2 ** 30)} GiB`;
}

// Only what is shown is in the document, which keeps thousands of nodes quick.
function paged(container, items, first, render, list = container) {
  let shown = 0;
  const more = element('button', 'more');
  const show = (number) => {
    more.remove();
    list.append(...items.slice(shown, shown + number).map(render));
    shown += number;
    more.textContent = `Show more (${count(items.length - shown)} left)`;
    if (shown < items.length) container.append(more);
  };
  more.onclick = () => show(200);
  show(first);
}

function table(columns, items, first, cellsOf = (row) => row) {
  const cell = (tag) => (text, i) => element(tag, columns[i].numeric ? 'numeric' : '', text);
  const body = element('tbody');
  const heading = element('tr', '', ...columns.map((column) => column.name).map(cell('th')));
  const panel = element('div', 'panel', element('table', '', element('thead', '', heading), body));
  paged(panel, items, first, (item) => element('tr', '', ...cellsOf(item).map(cell('td'))), body);
  return panel;
}

function statements(rows) {
  const panel = element('div', 'panel');
  paged(panel, rows, 5, ([first, ...details]) => element(
      'div', 'statement', ...withCode(first), ...details.map((text) => element('small', '', text))));
  return panel;
}

function podTable(list, first) {
  const resources = data.resources.slice(0, -1);
  const columns = [{name: 'POD'}, {name: 'BEFORE'}, {name: 'AFTER'},
    ...resources.map((name) => ({name: name.toUpperCase(), numeric: true}))];
  return table(columns, list, first, (pod) => [
    pod.name, pod.from?.name ?? 'pending', pod.to?.name ?? (pod.from ? 'gone' : 'pending'),
    ...resources.map((_, i) => amount(i, pod.request[i]))]);
}

const isFound = (item) => state.query !== '' && item.words.includes(state.query);

function gauge(node, list, change) {
  const bar = element('span', 'bar');
  const room = node.room[state.resource];
  if (room === 0 || (node.removed && change === 'arrives')) {
    bar.classList.add('gone');
    return element('span', 'gauge', bar, element('small', '', ''));
  }
  const roleOf = (pod) => pod.daemon && pod.from ? 'daemon' : pod.from === pod.to ? 'stays' : change;
  const used = list.reduce((sum, pod) => sum + pod.request[state.resource], 0);
  for (const role of ['daemon', 'stays', change]) {
    for (const pod of list) {
      const request = pod.request[state.resource];
      if (request === 0 || roleOf(pod) !== role) continue;
      const piece = element('i', isFound(pod) ? 'found' : role);
      piece.style.width = `${100 * request / Math.max(room, used)}%`;
      piece.title = `${pod.name}: ${amount(state.resource, request)}`;
      bar.append(piece);
    }
  }
  const share = element('small', '', `${Math.round(100 * used / room)}%`);
  share.title = `${amount(state.resource, used)} of ${amount(state.resource, room)}`;
  return element('span', 'gauge', bar, share);
}

function nodeRow(node) {
  const facts = [node.type, node.zone, `${node.price} a month`].filter(Boolean).join(' · ');
  const row = element('details', '', element(
      'summary', 'node',
      element('span', '', element('b', '', node.name), element('small', '', facts)),
      gauge(node, node.before, 'leaves'), gauge(node, node.after, 'arrives'),
      element('span', 'verdict', element('span', `status ${node.tone}`, node.status),
          element('small', '', ...withCode(node.remark)))));
  row.addEventListener('toggle', () => {
    row.append(element('div', '', podTable([...new Set([...node.before, ...node.after])], 120)));
  }, {once: true});
  return row;
}

function section(title, body) {
  return element('section', '', element('h2', '', title), body);
}

function drawNodes() {
  const shown = nodes.filter((node) => (state.status === 'All' || node.status === state.status) &&
      (!state.query || isFound(node) || node.before.some(isFound) || node.after.some(isFound)));
  byId('count').textContent = shown.length === nodes.length ?
      `Nodes: ${count(nodes.length)}` : `Nodes: ${count(shown.length)} of ${count(nodes.length)}`;
  byId('nodes').replaceChildren(...shown.length ? [] : [element('p', 'nothing', 'No node matches.')]);
  paged(byId('nodes'), shown, 60, nodeRow);
}

function drawSections() {
  byId('urgent').replaceChildren();
  byId('sections').replaceChildren();
  for (const {title, urgent, columns, rows} of data.sections) {
    // Sections above the search box stay as they are, so that it does not move under the cursor.
    const shown = rows.filter((row) => urgent || row.join('\n').toLowerCase().includes(state.query));
    if (shown.length === 0) continue;
    byId(urgent ? 'urgent' : 'sections').append(
        section(title, columns.length ? table(columns, shown, 15) : statements(shown)));
  }
  const steps = pods.slice(0, data.steps).filter(
      (pod) => !state.query || [pod, pod.from, pod.to].some((item) => item && isFound(item)));
  if (data.stepsTitle && steps.length) byId('sections').prepend(section(data.stepsTitle, podTable(steps, 25)));
}

function choices(id, labels, choose) {
  const buttons = labels.map((label) => element('button', '', label));
  buttons.forEach((button, i) => {
    button.setAttribute('aria-pressed', i === 0);
    button.onclick = () => {
      for (const other of buttons) other.setAttribute('aria-pressed', other === button);
      choose(i);
      drawNodes();
    };
  });
  byId(id).append(...buttons);
}

function search(text) {
  state.query = text.trim().toLowerCase();
  drawNodes();
  drawSections();
}

document.title = `Stowage: ${data.headline}`;
byId('command').textContent = data.command;
byId('headline').textContent = data.headline;
byId('figures').append(...data.figures.map(([label, value, detail]) => element(
    'div', '', element('dt', '', label), element('dd', 'value', value), element('dd', '', detail))));
byId('notes').append(...data.notes.map((note) => element('p', '', ...withCode(note))));

const statuses = ['All', ...new Set(nodes.map((node) => node.status))];
choices('statuses', statuses, (i) => state.status = statuses[i]);
choices('resources', data.resources.map(resourceName), (i) => state.resource = i);

// A link can carry a search: plan.html#q=web.
byId('search').value = new URLSearchParams(location.hash.slice(1)).get('q') ?? '';
byId('search').oninput = (event) => search(event.target.value);
search(byId('search').value);
