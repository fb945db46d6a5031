components:
  source: |
    export const List = <T,>({ rows }: Props<T>) => <ul>{rows.map((row) => <Row key={row} />)}</ul>;
  definitions: [function List]
  calls: [rows.map in List, Row in List]
