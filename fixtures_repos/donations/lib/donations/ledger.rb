module Donations
  class Ledger
    def initialize(gifts)
      @gifts = gifts
    end

    def in_year(year)
      @gifts.select { |gift| gift[:year] == year.to_s }
    end

    def average(year)
      gifts = in_year(year)
      gifts.sum { |gift| gift[:cents].to_i } / gifts.size
    end

    def total
      @gifts.inject(0) { |sum, gift| sum + gift[:cents] }
    end
  end
end
