module Pantry
  class Menu
    def initialize(dishes)
      @dishes = dishes
    end

    def titles
      titles = @dishes.map(&:capitalize)
      titles.uniq!
    end

    def to_s
      titles.join(", ")
    end
  end
end
