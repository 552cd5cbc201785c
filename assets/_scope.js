// The one global that the scripts share. Dash loads them in the order of their names, so this is first.
window.scope = {
  element(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  },

  // A number to three digits, or whole if it is large.
  format(value) {
    if (!Number.isFinite(value)) return "–";
    const size = Math.abs(value);
    if (size >= 1e9 || (size > 0 && size < 1e-4)) return value.toExponential(2);
    const digits = size >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
    return value.toLocaleString("en", digits);
  },

  // Move a range input, and colour its track up to the thumb.
  slide(input, value) {
    input.value = value;
    const share = (input.value - input.min) / (input.max - input.min || 1);
    input.style.setProperty("--filled", `${100 * share}%`);
  },
};
