// The filter bar applies each change at once. A typed date waits until it is whole, and a period replaces the dates.
for (const form of document.querySelectorAll("form.filters")) {
  const dates = [...form.querySelectorAll("[type=date]")];
  let typing = false;
  form.addEventListener("keydown", () => (typing = true));
  form.addEventListener("pointerdown", () => (typing = false));
  form.addEventListener("focusout", ({ target }) => {
    if (dates.includes(target) && target.value !== target.defaultValue) form.requestSubmit();
  });
  form.addEventListener("change", ({ target }) => {
    if (target.name === "period") dates.forEach((date) => (date.value = ""));
    if (!(typing && dates.includes(target))) form.requestSubmit();
  });
  // Empty filters stay out of the URL. An empty period means all time, so it stays in.
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (value === "" && name !== "period") formData.delete(name);
  });
}
