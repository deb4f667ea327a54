
// "How good is it here?" and "Teach it".

const USUAL_SAMPLE = 8;

function percent(share) {
  const rounded = Math.round(100 * share);
  return `${rounded > 0 ? "+" : ""}${rounded}%`.replace("-", "\u2212");
}

function headline(value, ...labels) {
  return html("div", {}, html("b", {}, value), ...labels.map((label) => html("span", { className: "quiet" }, label)));
}

const sampleSize = () => Math.min(USUAL_SAMPLE, page.run.units.filter((unit) => unit[1]).length);

function drawBias() {
  const { bias, sample } = page.state;
  const figure = (one, what) => {
    if (!one) return headline("?", what, "too few to tell");
    return headline(percent(one.share), what, one.low === one.high ? "exactly" : `likely ${percent(one.low)} to ${percent(one.high)}`);
  };
  byId("bias-about").textContent = bias.all
    ? `From ${plural(sample, noun())} drawn at random, this is the error of the model's own count for the whole run. A minus means that it counts too few.`
    : `lyco draws about ${plural(sampleSize(), noun())} at random. Correct each one, and mark it as checked. You then learn how far off the model's count is for the whole run.`;
  fill(byId("bias-figures"), bias.all ? [figure(bias.all, "all fruit"), figure(bias.ripe, "ripe fruit")] : []);
  byId("bias-advice").textContent = bias.all
    ? `The range is a 95% interval, and more ${noun()}s make it narrower. Those that you chose yourself do not count here.`
    : "";
  byId("draw").textContent = sample > 0 ? `Check one more ${noun()}` : "Start";
  const isDrawn = page.drawing && page.state.drawn.includes(page.unit);
  byId("drawn").hidden = !isDrawn;
  const place = page.state.drawn.indexOf(page.unit) + 1;
  byId("drawn").textContent = `Random ${noun()} ${place} of ${Math.max(sampleSize(), place)}. Correct every fruit, then mark the ${noun()} as checked.`;
}

// One that was checked before its turn came needs no second look.
async function drawNext() {
  do {
    const { unit } = await tell("draw");
    await refreshState();
    if (unit === null) break;
    if (checkedUnits.has(unit)) continue;
    byId("bias").close();
    return openUnit(unit, true);
  } while (page.state.sample < sampleSize());
  showBias();
}

function showBias() {
  page.drawing = false;
  drawBias();
  byId("bias").showModal();
}

function drawTeaching() {
  const { teaching, checkedPictures, fewestToTeach } = page.state;
  const { task, model, again } = teaching;
  const isReady = checkedPictures >= fewestToTeach;
  byId("teach-about").textContent = isReady
    ? `You have checked ${plural(checkedPictures, "picture")}. The model learns from some of them. The others show whether it got better.`
    : `The model learns from the pictures that you mark as checked. It needs at least ${fewestToTeach}, and 20 are better. You have ${checkedPictures}.`;
  Object.assign(byId("teach-failure"), { textContent: teaching.failure, hidden: !teaching.failure });
  byId("teach-busy").hidden = !task;
  byId("teach-progress").value = teaching.fraction;
  byId("teach-status").textContent = `${task === "teach" ? "Teaching" : "Running again"}: ${teaching.status}`;
  byId("open-teach").textContent = task ? `Teach it: ${Math.round(100 * teaching.fraction)}%` : "Teach it";
  Object.assign(byId("start-teaching"), { disabled: !isReady || !!task, className: model ? "" : "main", textContent: model ? "Teach anew" : "Teach" });
  byId("run-again").hidden = !model || !!again;
  byId("teach-result").hidden = !model;
  if (!model) return;

  const { images, labelled, before, after } = model.counts ?? {};
  const figure = (one, when) => headline(labelled ? percent(one.count / labelled - 1) : "?", `count error ${when}`, `${one.count} for ${labelled} fruit, ${(one.miscounted / images).toFixed(1)} off per picture`);
  fill(byId("teach-figures"), before ? [figure(before, "before"), figure(after, "after")] : []);
  const verdict = before && after.miscounted >= before.miscounted ? " The counts did not get better: check more pictures, or teach for longer." : "";
  const basis = before ? `This is on ${plural(images, "checked picture")} that it did not learn from.${verdict} ` : "";
  byId("teach-model").textContent = `${basis}The model is in ${model.folder}.`;
  byId("again-result").hidden = !again;
  byId("again-words").textContent = again ? `In the whole run it counts ${again.count} fruit. The new results are in ${again.folder}.` : "";
}

// A refusal shows in the dialog, which hides the picture's messages.
function instruct(path, body) {
  act(async () => {
    const failure = await tell(path, body).then(() => "", (error) => error.message);
    await refreshState();
    if (failure) Object.assign(byId("teach-failure"), { textContent: failure, hidden: false });
  });
}

byId("open-bias").onclick = showBias;
byId("draw").onclick = () => act(drawNext);
byId("open-teach").onclick = () => byId("teach").showModal();
byId("open-keys").onclick = () => byId("keys").showModal();
byId("start-teaching").onclick = () => instruct("teach", { minutes: Number(byId("minutes").value) });
byId("run-again").onclick = () => instruct("again");
byId("stop").onclick = () => instruct("stop");
for (const button of document.querySelectorAll(".close")) button.onclick = () => button.closest("dialog").close();
