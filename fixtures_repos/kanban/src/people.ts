export class People {
  private readonly people = [{ id: 101, handle: 'first' }, { id: 102, handle: 'second' }];

  byId(id: number) {
    return this.people[id];
  }
}

export function mention(people: People, id: number): string {
  return `@${people.byId(id).handle}`;
}
