// The λ pick. It repeats `best` of engine/pareto/choice.py operation for operation; a test holds them equal.
window.scope.best = (columns, weights, rule) => {
  let index = 0;
  let least = Infinity;
  for (let row = 0; row < columns[0].length; row++) {
    let total = 0;
    for (let column = 0; column < columns.length; column++) {
      const term = weights[column] * columns[column][row];
      total = rule === "sum" ? total + term : Math.max(total, term);
    }
    if (total < least) {
      index = row;
      least = total;
    }
  }
  return { index, total: least };
};
