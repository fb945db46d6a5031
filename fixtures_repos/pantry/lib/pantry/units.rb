module Pantry
  module Units
    FACTORS = {
      "ml" => 1,
      "tsp" => 5,
      "tbs" => 15
    }.freeze

    def self.factor(unit)
      FACTORS.fetch(unit)
    end
  end
end
