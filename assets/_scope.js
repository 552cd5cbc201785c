// The one global that the scripts share. Dash loads them in the order of their names, so this is first.
window.scope = {
  element(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  },

  // A number to so many digits, or whole if it is larger.
  format(value, digits = 3) {
    if (!Number.isFinite(value)) return "–";
    const size = Math.abs(value);
    if (size >= 1e9 || (size > 0 && size < 1e-4)) return value.toExponential(digits - 1);
    const wholeDigits = size.toFixed().length;
    return value.toLocaleString("en", { maximumSignificantDigits: Math.max(digits, wholeDigits) });
  },

  // Move a range input, and colour its track up to the thumb.
  slide(input, value) {
    input.value = value;
    const share = (input.value - input.min) / (input.max - input.min || 1);
    input.style.setProperty("--filled", `${100 * share}%`);
  },
};
