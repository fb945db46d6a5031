function format(event) {
  return { text: event.type };
}

module.export = { format };
