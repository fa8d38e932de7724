// What each kind of page should show, for page_check.js: its pods and nodes, and the numbers of its headline, notes,
// figures and sections. `input` has the nodes and the pods that the command was given, and the types for sale.

const groupsOf = (list, keyOf) => [...new Set(list.map(keyOf))].map((key) => list.filter((item) => keyOf(item) === key));
const withPods = (node, pods) => ({
  ...node, before: pods.filter((pod) => pod.node === node.node), after: pods.filter((pod) => pod.to === node.node),
});
const unlessNone = (list) => list.length ? [list.length] : [];

function purchaseRows(purchases) {
  const keyOf = (one) => one.instanceType + one.zone + one.capacityType + one.nodePool;
  return {whole: true, rows: groupsOf(purchases, keyOf).map((group) => ({
    key: keyOf(group[0]), numbers: [group.length, month(sum(group, (one) => one.hourlyCost)), ...more(group, 2)],
  }))};
}

function expectPlan(plan, input) {
  const {summary, team} = plan;
  const saving = summary.hourlyCost - summary.hourlyCostAfter;
  const steps = (team ?? plan).blockers;
  const moves = new Map([
    ...plan.repairs, ...plan.rearrangements,
    ...plan.drains.flatMap((drain) => drain.moves.map((move) => ({...move, from: drain.node}))),
  ].map((move) => [move.pod, move]));
  const goes = (name) => plan.drains.some((drain) => drain.node === name);
  const pods = input.pods.map((pod) => ({
    ...pod, method: moves.get(pod.name)?.method, isStep: moves.has(pod.name),
    to: moves.get(pod.name)?.to ?? (goes(pod.node) ? 'gone' : pod.node),
    own: !team || team.name === `team=${pod.team}` || pod.name.startsWith(`${team.name}/`),
  }));
  const nodes = plan.nodes.map((listed) => {
    const node = withPods(listed, pods);
    const kept = plan.kept.find((one) => one.node === node.node);
    const step = steps.findIndex((one) => one.frees.includes(node.node)) + 1;
    const leaving = node.before.filter((pod) => pod.method);
    for (const resource of ['cpu', 'memory', 'pods']) {
      same(`${resource} of ${node.node}`, [node.requested, node.requestedAfter].map((amounts) => amounts[resource] ?? 0),
          [node.before, node.after].map((list) => sum(list, (pod) => pod[resource])));
    }
    if (kept?.reason === 'Destination') holdText(kept.message, [node.after.filter((pod) => pod.method).length]);
    return {
      ...node, status: goes(node.node) ? 'Goes' : !kept ? 'Bought' : step ? 'Blocked' : 'Stays',
      verdict: kept ? [...valuesIn(kept.message), ...unlessNone(leaving), ...step ? [step] : []] :
          goes(node.node) ? [...unlessNone(leaving), ...more([...new Set(leaving.map((pod) => pod.to))], 2)] : [node.after.length],
    };
  });
  const listed = nodes.filter((node) => !team || [...node.before, ...node.after].some((pod) => pod.own));
  const isOwn = (workload) => !team || team.workloads.some(({name}) => name === workload);
  const tradeOffs = plan.tradeOffs.map((one) => ({...one, own: one.workloads.filter(isOwn)}))
      .filter((one) => one.own.length > 0 || one.workloads.length === 0);
  const briefly = (list = []) => list.map((one) => one.workloads.length).filter(Boolean);

  same('evictions', summary.evictions, moves.size);
  for (const shares of [plan.costs.namespaces, plan.costs.workloads]) {
    holdText(sum(shares, (one) => one.hourlyCostWithIdle).toFixed(5), [summary.hourlyCost]);
    holdText(sum(shares, (one) => one.hourlyCostWithIdleAfter).toFixed(5), [summary.hourlyCostAfter]);
    holdText(sum(shares, (one) => one.hourlyCostBlocked).toFixed(5), [sum(plan.blockers, (step) => step.hourlyCost)]);
    same('moves', sum(shares, (one) => one.evicted + one.surged), moves.size);
  }

  const changes = plan.drains.length > 0;
  const bought = unlessNone(plan.purchases);
  const offer = plan.options.filter((option) => option.name === 'Recommended')
      .map((option) => summary.hourlyCost - option.hourlyCostAfter);
  const losers = new Set(tradeOffs.flatMap((one) => one.own)).size;
  const cost = (hourly) => [month(hourly), hourly];
  const figures = {
    'Trade-offs': () => tradeOffs.length ? [tradeOffs.length, ...more(tradeOffs, 3), ...losers ? [losers] : []] : [],
    ...team ? {
      'Now': () => [month(team.hourlyCostWithIdle), month(team.hourlyCost)],
      'After': () => [month(team.hourlyCostWithIdleAfter), month(team.hourlyCostAfter)],
      'Moves': () => [team.moves.length, team.evicted, team.surged],
      'The cluster saves': () => [month(saving), share(saving, summary.hourlyCost), month(summary.hourlyCost)],
    } : {
      'Now': () => [...cost(summary.hourlyCost), summary.nodes],
      'After': () => [...cost(summary.hourlyCostAfter), summary.nodesAfter, ...bought],
      'Saving': () => [...cost(saving), share(saving, summary.hourlyCost), summary.evictions],
      'Bound': () => cost(summary.hourlyCostBound),
      'At risk': () => [plan.zoneLoss.after.unplacedPods, ...changes ? [plan.zoneLoss.before.unplacedPods] : []],
    },
  };
  const headline = team ? [
    month(team.hourlyCostWithIdle), month(team.hourlyCostWithIdleAfter), team.moves.length,
    pods.filter((pod) => pod.own).length, ...steps.length ? [month(sum(steps, (step) => step.hourlyCost))] : [],
  ] : [
    ...changes ? [plan.drains.length, summary.nodes, ...bought, month(saving)] : [],
    ...offer.flatMap((hourly) => [month(hourly), share(hourly, summary.hourlyCost)]),
  ];

  const countsByType = (list) => groupsOf(list.map((one) => one.instanceType).sort(), (type) => type).map((group) => group.length);
  const costRows = (shares, withIdle) => [
    ...withIdle ? [{key: '(idle)', numbers: [month(plan.costs.idleHourlyCost)]}] : [],
    ...shares.map((one) => ({key: one.name || '(none)', numbers: [
      one.pods, month(one.hourlyCost), month(one.hourlyCostWithIdle), month(one.hourlyCostWithIdleAfter), one.evicted, one.surged,
      ...one.hourlyCostBlocked > 0 ? [month(one.hourlyCostBlocked)] : [],
    ]})),
  ];
  const moveRows = (list) => list.map(({pod, from, to}) => ({key: pod + from + to, numbers: []}));

  // By the start of the title. A row is told by the start of its text. No filter may cut one that is `whole`.
  const sections = {
    'What gets worse': () => ({rows: tradeOffs.map((one) => ({
      key: one.kind, quoted: one.workloads.map((name) => `${name} (${one.changes[name]})`),
      numbers: [...valuesIn(one.message), ...one.own.length < one.workloads.length ? [one.own.length] : [], ...more(one.own, 3)],
    }))}),
    'What blocks': () => ({title: [month(sum(steps, (step) => step.hourlyCost))], rows: steps.map((step, i) => ({
      key: `Step ${i + 1}:`,
      numbers: [
        i + 1, step.culprits.length, ...step.frees.length ? [step.nodes, month(step.hourlyCost)] : [],
        ...valuesIn(step.remedy), ...more(step.culprits, 3), ...briefly(step.tradeOffs),
      ],
    }))}),
    'Options': () => ({whole: true, rows: plan.options.slice(0, 1).map((option) => {
      const saved = summary.hourlyCost - option.hourlyCostAfter;
      return {key: option.name, numbers: [
        option.nodesAfter, option.evictions, month(saved), share(saved, summary.hourlyCost), ...briefly(option.tradeOffs),
      ]};
    })}),
    'Buy': () => purchaseRows(plan.purchases),
    'Advice': () => ({whole: true, rows: [{
      key: 'general', numbers: [...countsByType(plan.purchases), ...countsByType(nodes.filter((node) => goes(node.node)))],
    }]}),
    'Make room': () => ({rows: moveRows(plan.rearrangements)}),
    'Surges': () => ({rows: moveRows([...moves.values()].filter((move) => move.method === 'Surge'))}),
    'Cost a month by namespace': () => ({rows: costRows(plan.costs.namespaces, true)}),
    'Cost a month by workload': () => ({rows: costRows((team ?? plan.costs).workloads)}),
    'Cost a month by team': () => ({rows: costRows(plan.costs.labelValues, !team)}),
  };

  return {
    pods, nodes, listed, figures, headline, sections, hasMethods: true, doubts: plan.doubts.flatMap(valuesIn),
    notes: plan.notes.filter((note) => !plan.doubts.includes(note)).flatMap(valuesIn),
  };
}

// The node's neighbours are drawn as the whole plan has them.
function expectNode({node: json, plan}, input) {
  const {pods, nodes} = expectPlan(plan, input);
  const node = nodes.find((one) => one.node === json.node);
  const moves = [...json.departures, ...json.arrivals];
  for (const pod of pods) pod.own = moves.some((move) => move.pod === pod.name);
  for (const one of nodes.filter(({status}) => status === 'Blocked')) Object.assign(one, {status: 'Stays', verdict: one.verdict.slice(0, -1)});
  const load = (requested) => () => [
    requested.pods, share(requested.cpu, json.allocatable.cpu), share(requested.memory, json.allocatable.memory),
  ];
  const moveRows = (list) => () => ({rows: list.map(({pod}) => ({key: pod, numbers: []}))});
  return {
    pods, nodes, hasMethods: pods.some((pod) => pod.method), notes: json.notes.flatMap(valuesIn),
    listed: [node, ...nodes.filter((one) => one !== node && moves.some(({from, to}) => [from, to].includes(one.node)))],
    headline: json.goes ? [...unlessNone(json.departures), ...more([...new Set(json.departures.map(({to}) => to))], 2)] : valuesIn(json.message),
    figures: {'Costs': () => [month(json.hourlyCost)], 'Now': load(json.requested), 'After the plan': load(json.requestedAfter)},
    sections: {
      'All that keeps it': () => ({rows: json.obstacles.flatMap(({reason, message, remedies, pod}) => ({
        key: `${reason}: ${pod ? '' : 'it '}${message.split('`')[0]}`, numbers: [message, ...remedies].flatMap(valuesIn),
      }))}),
      'Leave': moveRows(json.departures),
      'Arrive': moveRows(json.arrivals),
    },
  };
}

function expectPod(json, input) {
  const subject = input.pods.find(({name}) => name === json.pod);
  const victims = json.preemption?.victims ?? [];
  const pods = input.pods.map((pod) => ({
    ...pod, own: true, isStep: pod === subject,
    to: subject.node !== 'pending' ? pod.node :
        pod === subject ? json.chosen ?? json.preemption?.node ?? 'pending' : victims.includes(pod.name) ? 'gone' : pod.node,
  }));
  const nodes = json.nodes.map(({node, fits, total, obstacles}) => ({
    ...withPods(input.nodes.find((one) => one.node === node), pods),
    status: node === json.chosen ? 'Chosen' : fits ? 'Fits' : 'Misses',
    verdict: fits ? [total] : obstacles.flatMap(({detail}) => valuesIn(detail)),
  }));
  const fitting = json.nodes.filter(({fits}) => fits);
  const nearest = nodes.find(({node}) => document.querySelector('#headline').textContent.includes(`miss: ${node}`));
  return {
    pods, nodes, notes: json.notes.flatMap(valuesIn),
    headline: json.chosen ? [] : victims.length ? [victims.length] : nearest.verdict,
    figures: {
      'Fits on': () => [fitting.length, nodes.length],
      'Asks for': () => [amount('cpu', subject.cpu), subject.memory],
      'Profile': () => [subject.priority],
    },
    sections: {
      'Fits, best first': () => ({rows: fitting.map(({node, total, scores}) => ({key: node, numbers: [total, ...Object.values(scores)]}))}),
      'Would be preempted': () => ({rows: pods.filter(({name}) => victims.includes(name)).map((pod) => ({key: pod.name, numbers: [pod.priority]}))}),
      'In the scheduler': () => ({rows: [{key: '', numbers: valuesIn(json.message)}]}),
    },
  };
}

function expectSimulation(json, input) {
  const {summary, placements, unplaced, purchases, lostNodes} = json;
  const victims = placements.flatMap(({preempts}) => preempts);
  const made = [...placements, ...unplaced].filter(({pod}) => !input.pods.some(({name}) => name === pod));
  const pods = [
    ...made.map(({pod}) => ({...input.template, name: pod})),
    ...input.pods.filter((pod) => pod.workload !== 'system/agent' || !lostNodes.includes(pod.node)),
  ].map((pod) => {
    const to = [...victims, ...json.removed].includes(pod.name) ? 'gone' :
        placements.find((one) => one.pod === pod.name)?.node ?? (lostNodes.includes(pod.node) ? 'no place' : pod.node);
    return {...pod, to, own: true, isStep: to !== pod.node};
  });
  const nodes = [...input.nodes, ...purchases.map((one) => ({...one, allocatable: input.types[one.instanceType]}))].map((listed) => {
    const node = withPods(listed, pods);
    const arrivals = node.after.filter((pod) => pod.isStep);
    const removed = node.before.filter(({name}) => json.removed.includes(name));
    const inUse = node.after.some((pod) => pod.workload !== 'system/agent');
    const [status, ...verdict] =
        lostNodes.includes(node.node) ? ['Lost', node.before.length, ...unlessNone(node.before.filter(({to}) => to === 'no place'))] :
        arrivals.length ? [input.nodes.includes(listed) ? 'Receives' : 'Bought', arrivals.length] :
        removed.length ? ['Loses', removed.length] : [inUse ? 'Unchanged' : 'Not in use'];
    return {...node, status, verdict, inUse};
  });
  const left = nodes.filter(({status}) => status !== 'Lost');
  const used = (list) => list.filter(({inUse}) => inUse);
  const cost = (list) => sum(list, (node) => node.hourlyCost);
  const fill = (list) => ['cpu', 'memory'].map((resource) => share(
      sum(used(list).flatMap(({after}) => after), (pod) => pod[resource]), sum(used(list), (node) => node.allocatable[resource])));
  same('nodes', [summary.nodes, summary.nodesInUse], [left.length, used(left).length]);
  holdText(summary.hourlyCost.toFixed(5), [cost(used(left))]);

  const stuck = json.rollouts.filter(({complete}) => !complete);
  const failures = [false, true].flatMap((refused) => unlessNone(unplaced.filter((one) => one.refused === refused)));
  return {
    pods, nodes, notes: json.notes.flatMap(valuesIn),
    headline: [
      placements.length, ...unplaced.length ? [placements.length + unplaced.length] : [], ...unlessNone(victims), ...failures,
      ...unlessNone(json.refusedObjects), ...unlessNone(stuck.length ? stuck : json.rollouts),
      ...purchases.length ? [purchases.length, month(cost(purchases))] : [],
    ],
    figures: {
      'To buy': () => [month(cost(purchases)), cost(purchases), purchases.length],
      'Nodes in use': () => [summary.nodesInUse, summary.nodes],
      'Their cost': () => [month(summary.hourlyCost), summary.hourlyCost],
      'Requested': () => fill(left),
      'Lost': () => [lostNodes.length, [...placements, ...unplaced].filter(({from}) => from).length],
    },
    sections: {
      'Buy': () => purchaseRows(purchases),
      'Preempted': () => ({rows: victims.map((key) => ({key, numbers: []}))}),
      'Rollouts': () => ({rows: json.rollouts.map(({workload, updated, wanted}) => ({key: workload, numbers: [updated, wanted]}))}),
      'Refused by': () => ({rows: json.refusedObjects.map(({object, message}) => ({key: object, numbers: valuesIn(message)}))}),
      'Unplaced': () => ({rows: groupsOf(unplaced, ({message}) => message).map((group) => ({
        key: group[0].pod, numbers: [...more(group, 3), ...valuesIn(group[0].message)],
      }))}),
      'Nodes in use, by type': () => ({
        rows: groupsOf(left, (node) => node.instanceType).filter((group) => used(group).length).map((group) => ({
          key: group[0].instanceType, numbers: [used(group).length, group.length, ...fill(group), month(cost(used(group)))],
        })),
      }),
    },
  };
}
