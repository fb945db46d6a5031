"""The same small program in every language gets the same explanation."""

import pytest

from repo_doctor import api

PROGRAMS = {
    "shop.py": """
        def price(item):
            return item * 2

        def total(items):
            \"\"\"Adds up the prices.\"\"\"
            if not items:
                raise EmptyCart("no items")
            amount = 0
            for item in items:
                amount += price(item)
            return amount

        def checkout(items):
            return total(items)
    """,
    "shop.js": """
        function price(item) { return item * 2 }

        /** Adds up the prices. */
        const total = (items) => {
          if (!items) {
            throw new EmptyCart("no items")
          }
          let amount = 0
          for (const item of items) {
            amount += price(item)
          }
          return amount
        }

        function checkout(items) { return total(items) }
    """,
    "shop.ts": """
        function price(item: number): number { return item * 2 }

        /**
         * Adds up the prices.
         * @param items what was bought
         */
        export function total(items: number[]): number {
          if (!items) throw new EmptyCart("no items")
          let amount = 0
          for (const item of items) {
            amount += price(item)
          }
          return amount
        }

        function checkout(items: number[]) { return total(items) }
    """,
    "shop.go": """
        package shop

        func price(item int) int { return item * 2 }

        // Adds up the prices.
        func total(items []int) (int, error) {
            if len(items) == 0 {
                return 0, errors.New("EmptyCart")
            }
            amount := 0
            for _, item := range items {
                amount += price(item)
            }
            return amount, nil
        }

        func checkout(items []int) (int, error) { return total(items) }
    """,
    "shop.rs": """
        fn price(item: u32) -> u32 { item * 2 }

        /// Adds up the prices.
        fn total(items: Vec<u32>) -> Result<u32, Error> {
            if items.is_empty() {
                return Err(Error::EmptyCart);
            }
            let mut amount = 0;
            for item in items {
                amount += price(item);
            }
            Ok(amount)
        }

        fn checkout(items: Vec<u32>) -> Result<u32, Error> { total(items) }
    """,
    "Shop.java": """
        class Shop {
            int price(int item) { return item * 2; }

            /** Adds up the prices. */
            int total(int[] items) {
                if (items.length == 0) {
                    throw new EmptyCart("no items");
                }
                int amount = 0;
                for (int item : items) {
                    amount += price(item);
                }
                return amount;
            }

            int checkout(int[] items) { return total(items); }
        }
    """,
    "Shop.kt": """
        fun price(item: Int): Int = item * 2

        /** Adds up the prices. */
        fun total(items: List<Int>): Int {
            if (items.isEmpty()) {
                throw EmptyCart("no items")
            }
            var amount = 0
            for (item in items) {
                amount += price(item)
            }
            return amount
        }

        fun checkout(items: List<Int>) = total(items)
    """,
    "Shop.cs": """
        class Shop {
            int price(int item) => item * 2;

            /// <summary>
            /// Adds up the prices.
            /// </summary>
            int total(int[] items) {
                if (items.Length == 0) {
                    throw new EmptyCart("no items");
                }
                var amount = 0;
                foreach (var item in items) {
                    amount += price(item);
                }
                return amount;
            }

            int checkout(int[] items) { return total(items); }
        }
    """,
    "shop.rb": """
        class Shop
          def price(item)
            item * 2
          end

          # Adds up the prices.
          def total(items)
            raise EmptyCart, "no items" if items.empty?
            amount = 0
            items.each do |item|
              amount += price(item)
            end
            amount
          end

          def checkout(items)
            total(items)
          end
        end
    """,
    "shop.php": """
        <?php
        class Shop {
            function price($item) { return $item * 2; }

            /** Adds up the prices. */
            function total(array $items) {
                if (!$items) {
                    throw new EmptyCart("no items");
                }
                $amount = 0;
                foreach ($items as $item) {
                    $amount += $this->price($item);
                }
                return $amount;
            }

            function checkout($items) { return $this->total($items); }
        }
    """,
    "shop.c": """
        int price(int item) { return item * 2; }

        /* Adds up the prices. */
        int total(int *items, int count) {
            int amount = 0;
            for (int i = 0; i < count; i++) {
                amount += price(items[i]);
            }
            return amount;
        }

        int checkout(int *items) { return total(items, 3); }
    """,
    "shop.cpp": """
        int price(int item) { return item * 2; }

        /// Adds up the prices.
        int total(const std::vector<int>& items) {
            if (items.empty()) {
                throw EmptyCart("no items");
            }
            int amount = 0;
            for (int item : items) {
                amount += price(item);
            }
            return amount;
        }

        int checkout(const std::vector<int>& items) { return total(items); }
    """,
}


def told(repo, question):
    report = api.explain(question, repo=repo.path)
    assert (report.status, report.rejected, report.warnings) == ("answered", (), ())
    return report.claims


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_function_is_explained(make_repo, name):
    repo = make_repo({name: PROGRAMS[name]})
    claims = told(repo, "total")
    text = {kind: " ".join(claim.text for claim in claims if claim.kind == kind) for kind in (c.kind for c in claims)}
    assert claims[0].text.endswith("“Adds up the prices.”")
    assert "items`" in text["signature"] or "`items" in text["signature"]
    assert "price(" in text["step"]
    assert name == "shop.c" or ("EmptyCart" in text["raises"] and "items" in text["raises"].partition("hen `")[2])
    assert "checkout`" in text["callers"]

    hops = [claim.facts[0].name for claim in told(repo, "how does checkout reach price?") if claim.kind == "call"]
    assert [hop.rpartition(".")[2] for hop in hops] == ["total", "price"]
    assert "total`" in told(repo, "how is the amount summed?")[0].text
    assert name in told(repo, name)[0].text
