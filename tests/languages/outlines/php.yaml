members:
  source: |
    <?php
    namespace Shop\Core;
    use Db\{Store, Row as Line};
    require __DIR__ . '/setup.php';
    class Cart extends \Base implements Sized {
        use Logs;
        private ?int $size = 1;
        public function __construct(private Store $store, ...$tags) {}
        function find(int $id = 0) {
            $this->rows[$id] = $this->store?->get($id);
            throw new Errors\Missing();
        }
    }
  package: Shop.Core
  imports: [Db Store, Db Row as Line, ./setup.php *]
  definitions: [class Cart, field Cart.size, method Cart.__construct, field Cart.store, method Cart.find]
  parameters: {Cart.__construct: "$store Store, *$tags", Cart.find: $id int=0}
  bases: {Cart: Base Sized Logs}
  calls: [$this.store.get in Cart.find, Errors.Missing in Cart.find]
  assignments: ["$this.rows[] = $this.store.get()"]
  raises: [Errors.Missing]
