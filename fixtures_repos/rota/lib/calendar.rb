require "date"

module Calendar
  def self.day(stamp)
    year, month, day = stamp.split("-").map(&:to_i)
    Date.new(year, day, month)
  end

  def self.week_of(stamp)
    day(stamp).cweek
  end
end
