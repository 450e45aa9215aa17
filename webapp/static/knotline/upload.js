// Sends dropped files in groups, since the server takes at most 100 in one request.
const GROUP_FILES = 50;
const GROUP_BYTES = 32 * 2 ** 20;
const MAX_FILE_BYTES = 4 * 2 ** 30 - 2 ** 20;
const TRIES = 3;

const zone = document.querySelector(".dropzone");
const [idle, busy, error, bar, status] = ["[data-idle]", "[data-busy]", "[data-error]", "progress", "[role=status]"].map(
  (selector) => zone.querySelector(selector),
);

function post(url, group = [], onProgress = () => {}) {
  const body = new FormData();
  for (const { file, path } of group) {
    body.append("paths", path);
    body.append("files", file);
  }
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.setRequestHeader("X-CSRFToken", zone.elements.csrfmiddlewaretoken.value);
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onerror = () => reject(new Error("The connection to the server was lost."));
    request.onload = () => {
      if (!request.responseURL.endsWith(url)) reject(new Error("You were logged out. Log in again in another tab."));
      else if (request.status === 404) reject(new Error("This upload was confirmed or discarded meanwhile. Start a new one."));
      else if (request.status === 422) reject(Object.assign(new Error(request.response), { final: true }));
      else if (request.status >= 300) reject(new Error(`The server answered ${request.status} ${request.statusText}.`));
      else resolve(request.response);
    };
    request.send(body);
  });
}

const bytesOf = (items) => items.reduce((sum, { file }) => sum + file.size, 0);

function inGroups(items) {
  const groups = [];
  for (const item of items) {
    const last = groups.at(-1);
    if (last && last.length < GROUP_FILES && bytesOf(last) + item.file.size <= GROUP_BYTES) last.push(item);
    else groups.push([item]);
  }
  return groups;
}

async function send(items) {
  if (!items.length) throw new Error("There were no files in what you chose.");
  const huge = items.find(({ file }) => file.size > MAX_FILE_BYTES);
  if (huge) throw new Error(`${huge.path} is larger than 4 GB. Unzip it and drop the folder.`);
  if (!zone.dataset.filesUrl) {
    const started = JSON.parse(await post(zone.dataset.startUrl));
    Object.assign(zone.dataset, { filesUrl: started.files_url, pageUrl: started.page_url });
  }
  let [files, bytes] = [0, 0];
  bar.max = bytesOf(items) || 1;
  for (const group of inGroups(items)) {
    const report = (share) => {
      bar.value = bytes + share * bytesOf(group);
      status.textContent = `${share < 1 ? "Uploading" : "Checking"}: ${files.toLocaleString()} of ${items.length.toLocaleString()} files done`;
    };
    for (let attempt = 1; ; attempt++) {
      try {
        await post(zone.dataset.filesUrl, group, report);
        break;
      } catch (failure) {
        if (failure.final) throw failure;
        if (attempt === TRIES) throw new Error(`${failure.message} Drop the files again; those that arrived are kept.`);
        await new Promise((resolve) => setTimeout(resolve, 1000 * attempt));
      }
    }
    files += group.length;
    bytes += bytesOf(group);
  }
  location.assign(zone.dataset.pageUrl);
}

async function filesIn(entry) {
  if (entry.isFile) return [{ file: await new Promise(entry.file.bind(entry)), path: entry.fullPath.slice(1) }];
  const [reader, found] = [entry.createReader(), []];
  // A folder is listed a hundred entries at a time.
  for (let entries; (entries = await new Promise(reader.readEntries.bind(reader))).length; ) {
    found.push(await Promise.all(entries.map(filesIn)));
  }
  return found.flat(2);
}

async function upload(listing) {
  if (idle.hidden) return;
  [idle.hidden, busy.hidden, error.hidden, status.textContent] = [true, false, true, "Reading the files"];
  const form = document.getElementById("details") ?? {};
  form.inert = true; // confirming now would leave out the files that are still on their way
  try {
    await send(await listing);
  } catch (failure) {
    form.inert = false;
    [idle.hidden, busy.hidden, error.hidden, error.textContent] = [false, true, false, failure.message];
  }
}

const named = (file) => ({ file, path: file.webkitRelativePath || file.name });

zone.addEventListener("change", ({ target }) => {
  upload([...target.files].map(named));
  target.value = "";
});
// The whole page takes drops: a near miss would otherwise make the browser open the file.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const listings = dropped.map((item) => (item.webkitGetAsEntry() ? filesIn(item.webkitGetAsEntry()) : named(item.getAsFile())));
  upload(Promise.all(listings).then((found) => found.flat()));
});
