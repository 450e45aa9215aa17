const form = document.querySelector("[data-editor]");
const rows = () => [...form.querySelectorAll("[data-cells]")];

function emptyCopy(element) {
  const copy = element.cloneNode(true);
  for (const fault of copy.querySelectorAll(".invalid-feedback")) fault.remove();
  for (const input of copy.querySelectorAll("input")) {
    input.value = input.defaultValue = "";
    input.classList.remove("is-invalid", "edited");
    input.removeAttribute("aria-invalid");
    input.removeAttribute("aria-describedby");
  }
  return copy;
}

if (form) {
  let unsent = false;
  form.addEventListener("input", ({ target }) => {
    unsent = true;
    target.classList.toggle("edited", target.value !== target.defaultValue);
  });
  form.addEventListener("formdata", ({ formData }) => {
    unsent = false;
    const table = rows().map((row) => [...row.querySelectorAll("input")].map((input) => input.value));
    formData.set("table_text", JSON.stringify(table));
  });
  window.addEventListener("beforeunload", (event) => unsent && event.preventDefault());

  for (const button of form.querySelectorAll("[data-add]")) {
    button.addEventListener("click", () => {
      const lasts = button.dataset.add === "row" ? rows().slice(-1) : rows().map((row) => row.lastElementChild);
      for (const last of lasts) last.after(emptyCopy(last));
      lasts[0].nextElementSibling.querySelector("input").focus();
    });
  }
  form.querySelector(".is-invalid")?.focus();
}
