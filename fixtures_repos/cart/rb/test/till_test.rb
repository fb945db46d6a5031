require "minitest/autorun"
require_relative "../lib/till"

class TillTest < Minitest::Test
  def test_share
    Till.new.share(4, 0)
  end

  def test_half
    assert_equal 3, Till.new.share(4, 2)
  end
end
