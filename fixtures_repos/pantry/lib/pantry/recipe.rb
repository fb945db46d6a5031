module Pantry
  class Recipe
    attr_reader :ingredients

    def initialize(ingredients, serves:)
      @ingredients = ingredients
      @serves = serves
    end

    def per_person
      ingredients.to_h { |item| [item.name, item.amount / @serves] }
    end

    def millilitres
      ingredients.sum { |item| item.amount.to_f * Units.factor(item.unit) }
    end
  end
end
