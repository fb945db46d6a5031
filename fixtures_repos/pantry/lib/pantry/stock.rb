module Pantry
  class Stock
    def initialize
      @levels = {}
    end

    def add(name, amount)
      @levels[name.to_s] = amount
    end

    def level(name)
      @levels[name.to_sym]
    end
  end

  class ShoppingList
    def initialize(stock)
      @stock = stock
    end

    def needs?(name, amount)
      @stock.level(name) < amount
    end
  end
end
